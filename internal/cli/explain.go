package cli

func explainCommand() command { return command{} }
