package cli

func calibrateCommand() command { return command{} }
