/// The man page, in roff.
func manPage() -> String {
    let variables = [
        ("XDG_STATE_HOME", "Holds progress and history."), ("XDG_CACHE_HOME", "Holds compiled programs."),
        ("OPLAB_WORK", "Holds exercises and edited copies, in place of ~/oplab-work."),
        ("VISUAL, EDITOR", "The editor."),
        ("NO_COLOR", "Turns colour off."),
    ]
    let statuses =
        "0 when a run completed with no error finding, 1 for any other run, 2 when it could not run, and 130 after Ctrl-C."
    let sections = [
        ("NAME", "oplab \\- learn Foundation's Operation by running real Swift\n"),
        ("SYNOPSIS", ".B oplab\n[COMMAND] [OPTIONS]\n"),
        ("DESCRIPTION", escaped(Help.introduction.text) + "\n"),
        ("COMMANDS", commands(in: .commandLine).map(entry).joined()),
        ("AT THE PROMPT ONLY", commandTable.filter { !$0.about.scope.contains(.commandLine) }.map(entry).joined()),
        ("OPTIONS", entries(GlobalOptions().options)),
        ("ENVIRONMENT", variables.map(entry).joined()),
        ("EXIT STATUS", escaped(statuses) + "\n"),
    ]
    return ".TH OPLAB 1 \"\" \"oplab \(Version.number)\"\n" + sections.map { ".SH \($0)\n\($1)" }.joined()
}

private func entry(for command: any Command.Type) -> String {
    let options = command.init().options
    return entry(command.synopsis, "\(command.about.summary).")
        + (options.isEmpty ? "" : ".RS\n\(entries(options)).RE\n")
}

private func entries(_ options: [AnyOption]) -> String { options.map { entry($0.usage, "\($0.summary).") }.joined() }

private func entry(_ term: String, _ text: String) -> String { ".TP\n.B \(escaped(term))\n\(escaped(text))\n" }

/// Text escaped for roff. The `\&` in front keeps a line that begins with a dot from being read as a request.
private func escaped(_ text: String) -> String { "\\&" + text.replacing("\\", with: "\\e").replacing("-", with: "\\-") }
