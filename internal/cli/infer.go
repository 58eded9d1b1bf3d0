package cli

func inferCommand() command { return command{} }
