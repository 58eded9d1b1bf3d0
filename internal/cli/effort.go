package cli

func effortCommand() command { return command{} }
