import Platform
import TerminalUI

/// Completion scripts for the command line.
struct ShellCompletion {
    let completer: Completer

    var bash: String {
        let cases = entries.map { "        \($0.name)) words='\($0.words)' files=\($0.takesPaths ? "1" : "") ;;" }
        let firstWords = entries.map(\.name) + GlobalOptions().options.map(\.flag)
        return """
            _oplab() {
                local word=${COMP_WORDS[COMP_CWORD]} words files=
                case $([ "$COMP_CWORD" -gt 1 ] && echo "${COMP_WORDS[1]}") in
            \(cases.joined(separator: "\n"))
                    *) words='\(firstWords.joined(separator: " "))' ;;
                esac
                # A Mac's bash has no mapfile.
                local match
                COMPREPLY=()
                while IFS= read -r match; do COMPREPLY+=("$match"); done \\
                    < <(compgen -W "$words" -- "$word"; [ -z "$files" ] || compgen -f -- "$word")
            }
            complete -o filenames -o default -F _oplab oplab

            """
    }

    var zsh: String {
        let cases = entries.map { "    \($0.name)) compadd -- \($0.words)\($0.takesPaths ? "; _files" : "") ;;" }
        let described = commands(in: .commandLine).map { quotedForShell("\($0.about.name):\($0.about.summary)") }
        return """
            #compdef oplab
            if (( CURRENT == 2 )); then
                local -a commands=(\(described.joined(separator: " ")))
                _describe command commands
                return
            fi
            case $words[2] in
            \(cases.joined(separator: "\n"))
            esac

            """
    }

    /// Each command, and the words that may follow it.
    private var entries: [(name: String, words: String, takesPaths: Bool)] {
        commands(in: .commandLine).map { type in
            let command = type.init()
            let kinds = command.positional?.completions ?? []
            let words = kinds.flatMap(completer.words) + (command.options + GlobalOptions().options).map(\.flag)
            return (type.about.name, words.joined(separator: " "), kinds.contains(.paths))
        }
    }
}
