/// Words that give away what a method or a state is for, the most telling first.
struct Vocabulary {
    static let finishing: Vocabulary = Vocabulary(words: ["finish", "complete", "done", "end", "stop"])
    static let working: Vocabulary = Vocabulary(
        words: ["execute", "run", "perform", "work", "main", "start", "begin", "process"])

    /// The prefixes of methods such as `willFinish`, which are told of an action and do not carry it out.
    private static let hookPrefixes = ["will", "did", "on", "should"]

    private let words: [String]

    static func isNotice(_ name: String) -> Bool {
        hookPrefixes.contains { prefix in
            name.hasPrefix(prefix) && name.dropFirst(prefix.count).first?.isUppercase == true
        }
    }

    func matches(_ name: String) -> Bool { rank(of: name) != nil }

    /// How well a name matches: lower is better, and nil is no match. A name that is one of the words beats any that
    /// only has one in it.
    func rank(of name: String) -> Int? {
        if Self.isNotice(name) { return nil }
        let lowercased = name.lowercased()
        if let exact = words.firstIndex(of: lowercased) { return exact }
        let partial = words.firstIndex { word in
            lowercased.hasPrefix(word) || name.contains(word.prefix(1).uppercased() + word.dropFirst())
        }
        return partial.map { words.count + $0 }
    }
}
