import Messages

/// The words after a command's name, with each option handed its value.
struct ParsedWords {
    private(set) var arguments: [String] = []
    /// The faults in the words. Reading goes on past one, so that a later `--lang` or `--json` still says how to report
    /// it.
    private(set) var failures: [Failure] = []

    /// Parses the words. `options` is evaluated only if needed, since listing them takes reflection.
    init(_ words: [String], options: @autoclosure () -> [AnyOption]) {
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                arguments += rest
                break
            }
            // A lone dash and a negative number are arguments.
            guard word.hasPrefix("-"), word.dropFirst().contains(where: \.isLetter) else {
                arguments.append(word)
                continue
            }
            do {
                try Self.read(word, followedBy: &rest, among: options())
            } catch {
                failures.append(error)
            }
        }
    }

    private static func read(_ word: String, followedBy rest: inout ArraySlice<String>, among options: [AnyOption])
        throws(Failure)
    {
        let name = word == "-h" ? "help" : String(word.drop { $0 == "-" }.prefix { $0 != "=" })
        guard let option = options.first(where: { $0.name == name }) else {
            throw Failure(
                tr("There is no option \(word) here."), typed: "--" + name, known: options.map(\.flag),
                otherwise: tr("--help lists the options."))
        }
        let attached = word.firstIndex(of: "=").map { String(word[$0...].dropFirst()) }
        let takesValue = option.placeholder != nil
        switch (takesValue, attached) {
        case (false, nil): try option.take("")
        case (true, let value?): try option.take(value)
        case (true, nil) where !rest.isEmpty: try option.take(rest.removeFirst())
        default: throw .misuse(of: option.flag, usage: option.usage)
        }
    }
}
