/// Something that oplab could not do, with the cause and what to do about it.
package struct Failure: Error, Sendable, Equatable {
    package var cause: String
    package var fix: String?
    private var untranslated: Message?

    package init(_ cause: String, fix: String? = nil) {
        self.cause = cause
        self.fix = fix
    }

    /// A failure that may be saved in a trace, and read in another language.
    package init(_ cause: Message, fix: Message? = nil) {
        self.init(cause.text, fix: fix?.text)
        untranslated = Message(joining: [cause, fix].compactMap(\.self))
    }

    /// A failure whose fix is to write something like one of the examples.
    package init(_ cause: String, examples: [String]) {
        self.init(cause, fix: tr("Write one like these: \(examples.joined(separator: ", "))"))
    }

    /// A failure about a word that may be a misspelling of one of the known ones.
    package init(_ cause: String, typed word: String, known: [String], otherwise fix: String) {
        self.init(cause, fix: closest(to: word, among: known).map { tr("Did you mean \($0)?") } ?? fix)
    }

    /// The failure for an option or a setting that was given a value that it does not take.
    package static func invalid(_ value: String, for name: String, examples: [String]) -> Failure {
        Failure(tr("\"\(value)\" is not a value for \(name)."), examples: examples)
    }

    /// The failure for a command or an option that was not written as its `usage` says.
    package static func misuse(of name: String, usage: String) -> Failure {
        Failure(tr("That is not how \(name) is used."), fix: tr("Write it as \(usage.trimmed)."))
    }

    /// The failure for a write that would replace something of the user's.
    package static func exists(_ path: String) -> Failure {
        Failure(tr("\(path) exists already."), fix: tr("Choose another name."))
    }

    /// The cause and the fix as one message, for a trace to keep.
    package var message: Message { untranslated ?? Message(verbatim: sentence) }

    /// The cause and the fix in one line.
    package var sentence: String { [cause, fix].compactMap(\.self).joined(separator: " ") }
}
