package cli

func rulesCommand() command { return command{} }
