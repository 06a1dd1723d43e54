/// The words of a command that are not options. A command has at most one such property.
class Positional {
    /// What Tab offers.
    enum Completion: Equatable {
        case lessons, tracks, paths, commands, terms
        case words([String])
    }

    /// The arguments as help shows them, beginning with a bracket if they may be left out.
    let usage: String
    let completions: [Completion]
    fileprivate var words: [String] = []

    init(_ usage: String, completing completions: [Completion] = []) {
        self.usage = usage
        self.completions = completions
    }

    /// Takes the command's words, and returns false if there are too few or too many.
    func take(_ words: [String]) -> Bool {
        self.words = words
        return !words.isEmpty || usage.hasPrefix("[")
    }
}

/// A command's argument of at most one word.
@propertyWrapper
final class Argument: Positional {
    var wrappedValue: String? { words.first }

    override init(_ usage: String, completing completions: [Completion] = []) {
        super.init(usage, completing: completions)
    }

    override func take(_ words: [String]) -> Bool { super.take(words) && words.count <= 1 }
}

/// A command's arguments of any number of words.
@propertyWrapper
final class Arguments: Positional {
    var wrappedValue: [String] { words }

    override init(_ usage: String, completing completions: [Completion] = []) {
        super.init(usage, completing: completions)
    }
}
