package cli

func checkCommand() command { return command{} }
