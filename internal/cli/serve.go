package cli

func serveCommand() command { return command{} }
