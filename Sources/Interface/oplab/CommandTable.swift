import Messages

/// Every command, in the groups and order of help, which begins with the few that a learner needs. The prompt, the
/// command line, the man page and completion all read this.
var commandGroups: [(title: Message, commands: [any Command.Type])] {
    [
        (
            Message("To begin with"),
            [
                RunCommand.self, CodeCommand.self, EditCommand.self, HintCommand.self, SolutionCommand.self,
                ExplainCommand.self, BackCommand.self, ListCommand.self, OpenCommand.self, ReplCommand.self,
                QuitCommand.self,
            ]
        ),
        (
            Message("The course"),
            [
                NextCommand.self, SkipCommand.self, ShowCommand.self, ExerciseCommand.self, WatchCommand.self,
                ResetCommand.self, ProgressCommand.self,
            ]
        ),
        (Message("Seeing a run"), [TimelineCommand.self, StepCommand.self, ReplayCommand.self, ExportCommand.self]),
        (
            Message("Your own code"),
            [
                StatusCommand.self, SaveCommand.self, RestartCommand.self, ExploreCommand.self, CheckCommand.self,
                PlayCommand.self,
            ]
        ),
        (
            Message("Teaching"),
            [
                ServeCommand.self, PresentCommand.self, HandoutCommand.self, ReportCommand.self, NewLessonCommand.self,
                VerifyCommand.self,
            ]
        ),
        (
            Message("The rest"),
            [DoctorCommand.self, GenerateCommand.self, LangCommand.self, ClearCommand.self, HelpCommand.self]
        ),
    ]
}

var commandTable: [any Command.Type] { commandGroups.flatMap(\.commands) }

func commands(in setting: Setting) -> [any Command.Type] { commandTable.filter { $0.about.scope.contains(setting) } }

/// The command with this name or alias, wherever it can be typed.
func command(named name: String) -> (any Command.Type)? {
    commandTable.first { ([$0.about.name] + $0.about.aliases).contains(name.lowercased()) }
}
