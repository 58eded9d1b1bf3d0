package cli

func exampleCommand() command { return command{} }
