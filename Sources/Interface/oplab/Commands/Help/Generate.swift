import Building
import Messages
import TerminalUI
import Trace
import Tutorial

struct GenerateCommand: Command {
    static let about: About = About(
        "generate", Message("For packaging: the man page, completions or compiled examples"), scope: [.commandLine])

    @Arguments("man|bash|zsh | examples FOLDER", completing: [.words(["man", "bash", "zsh", "examples"])]) var words:
        [String]

    func run(in session: Session) throws -> ExitStatus {
        let shell = ShellCompletion(completer: Completer(session: session))
        switch (words[0], words.count) {
        case ("man", 1): return session.show(Document(format: "man", text: manPage()))
        case ("bash", 1): return session.show(Document(format: "bash", text: shell.bash))
        case ("zsh", 1): return session.show(Document(format: "zsh", text: shell.zsh))
        case ("examples", 2):
            let cache = Cache(folder: words[1])
            guard !cache.holdsOtherFiles else {
                throw Failure(tr("\(cache.folder) holds other files."), fix: tr("Choose a new or empty folder."))
            }
            let runner = ProgramRunner(builder: Builder(bundling: cache), send: session.renderer.render)
            _ = try runner.compileEverything(in: session.library.course())
            return .success
        default: throw Self.misuse(in: session)
        }
    }
}
