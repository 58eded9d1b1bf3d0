package cli

func convertCommand() command { return command{} }
