/// How to run a program that has been built.
package struct RunOptions: Sendable {
    /// What a program may do to files. It always has a new home, as an app has.
    package enum FileAccess: Sendable {
        /// It has the user's rights, and its home is removed afterwards.
        case discardingHome
        /// It has the user's rights. If it writes to its home, that is kept, and a note says where.
        case keepingHome
        /// It can write only to a scratch folder, open no socket, and signal no other process.
        case confined
    }

    package static let defaultTimeout: Double = 10

    package var timeout: Double = defaultTimeout
    /// Wait out the timeout even when the program is known to be stuck.
    package var countsDown: Bool = false
    package var schedule: Schedule?
    package var fileAccess: FileAccess = .discardingHome
    package var environment: [String: String] = [:]

    package init() {}

    /// These options for one more run of many, whose files would only pile up.
    package var forRepeats: RunOptions {
        var options = self
        if fileAccess == .keepingHome { options.fileAccess = .discardingHome }
        return options
    }
}
