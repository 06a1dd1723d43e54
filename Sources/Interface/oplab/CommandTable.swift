import Web

/// Every command, in the order of help. The prompt, the command line, the man page and completion all read this.
var commandTable: [any Command.Type] {
    [
        NextCommand.self, BackCommand.self, SkipCommand.self, ShowCommand.self, CodeCommand.self, EditCommand.self,
        ListCommand.self, OpenCommand.self, ProgressCommand.self,
        ExerciseCommand.self, WatchCommand.self, HintCommand.self, SolutionCommand.self, ResetCommand.self,
        ReplCommand.self, StatusCommand.self, SaveCommand.self, RestartCommand.self,
        RunCommand.self, ExploreCommand.self, CheckCommand.self, ExplainCommand.self,
        TimelineCommand.self, StepCommand.self, ReplayCommand.self, PlayCommand.self, ExportCommand.self,
        PresentCommand.self, HandoutCommand.self, ReportCommand.self, NewLessonCommand.self, DoctorCommand.self,
        GenerateCommand.self, LangCommand.self, VerifyCommand.self, HelpCommand.self, QuitCommand.self,
    ]
}

func commands(in setting: Setting) -> [any Command.Type] { commandTable.filter { $0.about.scope.contains(setting) } }

/// By its name or an alias, wherever it can be typed.
func command(named name: String) -> (any Command.Type)? {
    commandTable.first { ([$0.about.name] + $0.about.aliases).contains(name.lowercased()) }
}
