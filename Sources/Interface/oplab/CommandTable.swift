import Analysis
import Messages
import Platform
import Processes
import Trace
import Views
import Web

extension Option {
    static var everywhere: [Option] {
        [
            Option(name: "json", summary: tr("Print JSON Lines as things happen")),
            Option(name: "lang", value: "en|ko", summary: tr("The language, in place of the locale's")),
            Option(name: "lessons", value: "FOLDER", summary: tr("Use these lessons in place of the course")),
            Option(name: "plain", summary: tr("Draw with ASCII only, without colour")),
            Option(name: "help", summary: tr("Show how to use it")),
            Option(name: "version", summary: tr("Show the version")),
        ]
    }

    static var timeout: Option {
        Option(name: "timeout", value: "SECONDS", summary: tr("Stop the program after this long (default 10)"))
    }

    static var schedule: Option {
        Option(name: "schedule", value: "S", summary: tr("Hold a thread, to reproduce what explore found"))
    }

    static var output: Option { Option(name: "output", value: "PATH", summary: tr("Where to write it")) }

    static var swiftVersion: Option {
        Option(name: "swift-version", value: "5|6", summary: tr("The language mode (default 5)"))
    }
}

extension Command {
    static var all: [Command] {
        lessonCommands + exerciseCommands + runningCommands + viewingCommands + workshopCommands + otherCommands
    }

    private static var lessonCommands: [Command] {
        [
            Command(name: "next", summary: tr("Go on, as Enter does"), scope: .prompt) { app, _ in
                try app.tutorial().goOn()
            },
            Command(name: "back", summary: tr("Go back a step"), scope: .prompt) { app, _ in try app.tutorial().goBack()
            },
            Command(
                name: "skip", arguments: "[lesson]", summary: tr("Skip this step, or the rest of the lesson"),
                scope: .prompt, completions: [.words(["lesson"])]
            ) {
                try $0.tutorial().skip($1)
            },
            Command(name: "show", summary: tr("Show this step again"), scope: .prompt) { app, _ in
                try app.tutorial().showStep()
            },
            Command(name: "code", arguments: "[FILE]", summary: tr("Show the whole example"), scope: .prompt) {
                try $0.tutorial().showCode($1)
            },
            Command(name: "edit", summary: tr("Change a copy of the example or exercise, then run it"), scope: .prompt)
            { app, _ in
                try app.tutorial().edit()
            },
            Command(name: "list", aliases: ["ls"], summary: tr("List the lessons")) { app, _ in try app.listLessons() },
            Command(
                name: "open", arguments: "LESSON[.STEP]", summary: tr("Go to a lesson or a step, such as 4.3"),
                completions: [.lessons]
            ) {
                try $0.open($1)
            },
            Command(
                name: "progress", arguments: "[FILE]", summary: tr("Show how far you have come"),
                options: [
                    Option(name: "export", summary: tr("Write a file to hand in to an instructor")),
                    Option(name: "name", value: "NAME", summary: tr("Your name in that file")), .output,
                ]
            ) { try $0.showProgress($1) },
        ]
    }

    private static var exerciseCommands: [Command] {
        [
            Command(
                name: "exercise", arguments: "[LESSON[.STEP]]",
                summary: tr("Put the next exercise in your working folder"), completions: [.lessons]
            ) { try $0.tutorial().beginExercise($1) },
            Command(
                name: "watch", arguments: "[LESSON[.STEP]]", summary: tr("Grade the exercise each time you save it"),
                completions: [.lessons]
            ) { try $0.tutorial().watch($1) },
            Command(name: "hint", summary: tr("Show the exercise's next hint")) { app, _ in try app.tutorial().hint() },
            Command(name: "solution", summary: tr("Show how your file differs from a solution")) { app, _ in
                try app.tutorial().showSolution()
            },
            Command(name: "reset", summary: tr("Start this step's file afresh, keeping a backup")) { app, _ in
                try app.tutorial().reset()
            },
        ]
    }

    private static var runningCommands: [Command] {
        [
            Command(
                name: "run", arguments: "[LESSON | FILE...]",
                summary: tr("Run an example or your own Swift, and watch it"),
                options: [
                    .timeout, .swiftVersion, Option(name: "sanitize", summary: tr("Run under Thread Sanitizer")),
                    .schedule,
                ], completions: [.lessons, .paths]
            ) { try $0.run($1) },
            Command(
                name: "explore", arguments: "[LESSON | FILE...]",
                summary: tr("Search for a race that plain runs do not show"),
                options: [
                    Option(name: "limit", value: "N", summary: tr("Try at most so many schedules (default 200)")),
                    Option(
                        name: "seconds", value: "N", summary: tr("Start no more schedules after this long (default 60)")
                    ),
                    Option(
                        name: "seed", value: "N", summary: tr("Order equally likely schedules differently (default 1)")),
                    .timeout, .swiftVersion,
                ], completions: [.lessons, .paths]
            ) { try $0.explore($1) },
            Command(
                name: "check", arguments: "FILE...", summary: tr("Put an asynchronous base class through its paces"),
                options: [
                    Option(name: "class", value: "NAME", summary: tr("The class to check")),
                    Option(name: "start", value: "METHOD", summary: tr("The method that holds the work, or closure")),
                    Option(name: "finish", value: "CODE", summary: tr("The statement that finishes, or callback")),
                    Option(name: "init", value: "ARGUMENTS", summary: tr("Arguments for its initializer")),
                    Option(name: "scenario", value: "NAME", summary: tr("Run one scenario only, and show its trace")),
                    Option(name: "strict", summary: tr("Exit with status 1 on a warning too")), .timeout,
                ], completions: [.paths]
            ) { try $0.check($1) },
            Command(
                name: "explain", arguments: "[CODE]", summary: tr("Tell the longer story of a finding"),
                completions: [.words(Finding.Code.allCases.map(\.rawValue))]
            ) { try $0.explain($1) },
        ]
    }

    private static var viewingCommands: [Command] {
        let running: [Option] = [.timeout, .schedule, .swiftVersion]
        return [
            Command(
                name: "timeline", arguments: "[LESSON | FILE | TRACE]...",
                summary: tr("Draw a run, or several one above the other"),
                options: [Option(name: "compare", summary: tr("At the prompt, draw the last two runs"))] + running,
                completions: [.lessons, .paths]
            ) { try $0.timeline($1) },
            Command(
                name: "step", arguments: "[LESSON | FILE... | TRACE]", summary: tr("Go through a run a key at a time"),
                options: running, completions: [.lessons, .paths]
            ) { try $0.step($1) },
            Command(
                name: "replay", arguments: "[TRACE]", summary: tr("Play a saved run"),
                options: [
                    Option(name: "speed", value: "N", summary: tr("So many times as fast, on a terminal (default 1)"))
                ], completions: [.paths]
            ) { try $0.replay($1) },
            Command(name: "play", summary: tr("Drive real operations with one-line commands")) { app, _ in
                try FreePlay(app: app).play()
            },
            Command(
                name: "export", arguments: "[LESSON | FILE... | TRACE]",
                summary: tr("Write a run as a web page or a Mermaid diagram"),
                options: [
                    Option(name: "format", value: "html|mermaid|jsonl", summary: tr("What to write (default html)")),
                    .output,
                ] + running, completions: [.lessons, .paths]
            ) { try $0.export($1) },
        ]
    }

    private static var workshopCommands: [Command] {
        [
            Command(
                name: "present", arguments: "[LESSON[.STEP] | TRACK]",
                summary: tr("Show a lesson or a track to a room"), details: Presenter.keys,
                options: [
                    Option(name: "speed", value: "N", summary: tr("Reveal a trace so many times as fast (default 1)")),
                    Option(name: "plan", summary: tr("List its steps, minutes and cut points")),
                ], completions: [.tracks, .lessons]
            ) { try $0.present($1) },
            Command(
                name: "handout", arguments: "[FOLDER]",
                summary: tr("Write the course as web pages, with recorded runs"), scope: .commandLine,
                options: [.output], completions: [.paths]
            ) { try $0.handout($1) },
            Command(
                name: "report", arguments: "FILE...", summary: tr("Sum up the progress files that learners handed in"),
                scope: .commandLine,
                options: [
                    Option(name: "format", value: "table|csv", summary: tr("What to print (default table)")),
                    Option(name: "csv", summary: tr("The same as --format csv")),
                ], completions: [.paths]
            ) { try $0.report($1) },
            Command(
                name: "new-lesson", arguments: "[FOLDER]", summary: tr("Start a lesson of your own"),
                scope: .commandLine, completions: [.paths]
            ) { try $0.newLesson($1) },
            Command(name: "doctor", summary: tr("Check this machine, and compile the examples"), scope: .commandLine) {
                app, _ in try Doctor(app: app).examine()
            },
            Command(
                name: "generate", arguments: "man|bash|zsh | examples FOLDER",
                summary: tr("For packaging: the man page, completions or compiled examples"), scope: .commandLine,
                completions: [.words(["man", "bash", "zsh", "examples"])]
            ) { try $0.generate($1) },
        ]
    }

    private static var otherCommands: [Command] {
        [
            Command(
                name: "lang", arguments: "[en|ko]", summary: tr("Change the language, and stay where you are"),
                scope: .prompt, completions: [.words(["en", "ko"])]
            ) { try $0.changeLanguage($1) },
            Command(
                name: "verify", arguments: "[FOLDER]", summary: tr("Prove that lessons say what their programs do"),
                scope: .commandLine,
                options: [
                    Option(name: "lesson", value: "ID", summary: tr("Only this lesson")),
                    Option(name: "stamp", summary: tr("First mark the translations as up to date")),
                ], completions: [.paths]
            ) { try $0.verify($1) },
            Command(
                name: "help", aliases: ["?"], arguments: "[COMMAND]", summary: tr("List the commands, or explain one"),
                completions: [.commands]
            ) {
                try $0.help(about: $1.arguments.first)
            },
            Command(name: "quit", aliases: ["exit", "q"], summary: tr("Leave; your place is saved"), scope: .prompt) {
                app, _ in
                app.isAtPrompt = false
                return 0
            },
        ]
    }
}
