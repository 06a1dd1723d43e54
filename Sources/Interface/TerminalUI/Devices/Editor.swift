import Glibc
import Messages
import Platform
import Processes
import Tutorial

/// The user's own text editor.
package enum Editor {
    private static let usualEditors = ["nano", "editor", "vim", "vi"]
    /// The editors that take `+LINE`.
    private static let editorsThatJump = ["nano", "vi", "vim", "nvim", "emacs", "micro"]

    /// Hands the terminal to the editor until it ends. With `usesStandardError`, it writes to standard error instead.
    ///
    /// The editor will write over whatever is saved meanwhile, so a page has to keep its own text until then.
    package static func open(_ file: WorkFile, at line: Int?, usesStandardError: Bool) throws {
        try file.locked { try open(file.path, at: line, usesStandardError: usesStandardError) }
    }

    private static func open(_ path: String, at line: Int?, usesStandardError: Bool) throws {
        let usual = usualEditors.first { Environment.find($0) != nil }
        guard let editor = Environment.value("VISUAL") ?? Environment.value("EDITOR") ?? usual else {
            throw Failure(
                tr("No editor was found."), fix: tr("Set EDITOR, or change \(path) in any editor and run it."))
        }
        // The variable is a shell command by convention, and the path reaches it as an argument, never as code.
        var command = ["/bin/sh", "-c", editor + " \"$@\"", "sh"]
        if let line, editorsThatJump.contains(Files.name(of: splitWords(editor).first ?? "")) {
            command.append("+\(line)")
        }
        // A Ctrl-C in the editor was meant for the editor.
        defer { ControlC.forget() }
        let exit = try Keyboard.markingPastes(false) {
            try ChildProcess.runInForeground(
                command + [path], input: Keyboard.isTerminal ? STDIN_FILENO : nil,
                output: usesStandardError ? STDERR_FILENO : STDOUT_FILENO)
        }
        guard exit == .status(0) else {
            throw Failure(
                tr("The editor (\(editor)) failed."), fix: tr("Check VISUAL and EDITOR. Your file is \(path)."))
        }
    }
}
