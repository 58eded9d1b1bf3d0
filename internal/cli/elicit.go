package cli

func elicitCommand() command { return command{} }
