import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import Views
import Web

// The man page and the shell completions, from the same table as help.
extension App {
    func generate(_ invocation: Invocation) throws -> Int32 {
        switch (invocation.arguments.first, invocation.arguments.dropFirst().first) {
        case ("man", nil): console.write(raw: manPage)
        case ("bash", nil): console.write(raw: bashCompletion)
        case ("zsh", nil): console.write(raw: zshCompletion)
        case ("examples", let folder?): _ = try compileEverything(with: Builder(bundling: Cache(folder: folder)))
        default: throw usage(of: "generate")
        }
        return 0
    }

    private var commands: [Command] { Command.all.filter { $0.isAvailable(atPrompt: false) } }

    private func words(for command: Command) -> [String] {
        command.completions.flatMap(candidates) + (command.options + Option.everywhere).map { "--" + $0.name }
    }

    private var manPage: String {
        func roff(_ text: String) -> String { "\\&" + text.replacing("\\", with: "\\e").replacing("-", with: "\\-") }
        func entry(_ term: String, _ text: String) -> String { ".TP\n.B \(roff(term))\n\(roff(text))\n" }
        func describe(_ commands: [Command]) -> String {
            commands.map { command in
                entry("\(command.name) \(command.arguments)", command.summary + ".")
                    + (command.options.isEmpty
                        ? "" : ".RS\n" + command.options.map { entry($0.usage, $0.summary + ".") }.joined() + ".RE\n")
            }.joined()
        }
        return """
            .TH OPLAB 1 "" "oplab \(Self.version)"
            .SH NAME
            oplab \\- learn Foundation's Operation by running real Swift
            .SH SYNOPSIS
            .B oplab
            [COMMAND] [OPTIONS]
            .SH DESCRIPTION
            \(roff(Self.introduction))
            .SH COMMANDS
            \(describe(commands)).SH AT THE PROMPT ONLY
            \(describe(Command.all.filter { $0.scope == .prompt })).SH OPTIONS
            \(Option.everywhere.map { entry($0.usage, $0.summary + ".") }.joined()).SH ENVIRONMENT
            \(entry("XDG_STATE_HOME", "Holds progress and history.") + entry("XDG_CACHE_HOME", "Holds compiled programs."))\
            \(entry("OPLAB_WORK", "Holds exercises and edited copies, in place of ~/oplab-work."))\
            \(entry("VISUAL, EDITOR", "The editor.") + entry("NO_COLOR", "Turns colour off.")).SH EXIT STATUS
            0 when a run completed with no error finding, 1 for any other run, 2 when it could not run, and 130 after Ctrl\\-C.

            """
    }

    private var bashCompletion: String {
        let cases = commands.map {
            "        \($0.name)) words='\(words(for: $0).joined(separator: " "))' files=\($0.completesPaths ? "1" : "") ;;"
        }
        return """
            _oplab() {
                local word=${COMP_WORDS[COMP_CWORD]} words files=
                case $([ "$COMP_CWORD" -gt 1 ] && echo "${COMP_WORDS[1]}") in
            \(cases.joined(separator: "\n"))
                    *) words='\((commands.map(\.name) + Option.everywhere.map { "--" + $0.name }).joined(separator: " "))' ;;
                esac
                mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word"; [ -z "$files" ] || compgen -f -- "$word")
            }
            complete -o filenames -o default -F _oplab oplab

            """
    }

    private var zshCompletion: String {
        let cases = commands.map {
            "    \($0.name)) compadd -- \(words(for: $0).joined(separator: " "))\($0.completesPaths ? "; _files" : "") ;;"
        }
        return """
            #compdef oplab
            if (( CURRENT == 2 )); then
                local -a commands=(\(commands.map { quotedForShell("\($0.name):\($0.summary)") }.joined(separator: " ")))
                _describe command commands
                return
            fi
            case $words[2] in
            \(cases.joined(separator: "\n"))
            esac

            """
    }
}
