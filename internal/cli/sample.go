package cli

func sampleCommand() command { return command{} }
