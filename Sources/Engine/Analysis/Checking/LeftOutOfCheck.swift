import Messages

// What `check` says of the parts of a project that it does not check.
extension ProjectFolder {
    /// The project's own classes that could not be taken in, which get a line of the scorecard like any other.
    var skippedClasses: [ClassResult] {
        leftOut.compactMap { skipped in
            let remark: String? =
                switch skipped.reason {
                case .inactive: tr("It is in a branch of an #if that check does not take.")
                case .local: tr("It is declared inside a function, where check cannot reach it.")
                case .unreadable(let failure): failure.sentence
                case .inheritsFrom(let path): tr("Its base class is in \(path), which is left out.")
                case .test, .hidden, .dependency: nil
                }
            return remark.map { ClassResult(name: skipped.name, path: skipped.path, line: skipped.line, remark: $0) }
        }
    }

    /// Whether a file that could not be read holds an operation, so that the project cannot be said to pass.
    var hasUnreadableClass: Bool { leftOut.contains { if case .unreadable = $0.reason { true } else { false } } }

    /// Sentences that name whatever is left out and has no line of the scorecard.
    var notesOnWhatIsLeftOut: [(message: Message, tone: Tone)] {
        let asides = [
            names(of: .dependency).map {
                Message("Not checked without --all, since they are in Pods or Carthage: \($0).")
            },
            names(of: .test).map { Message("Not checked, since they are among the tests: \($0).") },
            names(of: .hidden).map { Message("Not checked, since they are in hidden folders: \($0).") },
            products.isEmpty ? nil : Message("Not read, since a build made them: \(list(products, most: .max))."),
        ]
        // A file with a class in it has a line of the scorecard.
        let others = unread.filter { failure in !leftOut.contains { $0.reason == .unreadable(failure) } }
        return others.map { (Message("Left out: \($0.cause)"), .warning) }
            + asides.compactMap { $0.map { ($0, .aside) } }
    }

    /// Each file with its classes, as in `Spec.swift (Slow, Stuck)`, or nil if there are none.
    private func names(of reason: LeftOutClass.Reason) -> Message? {
        let files = Dictionary(grouping: leftOut.filter { $0.reason == reason }, by: \.path).map { path, classes in
            "\(path) (\(classes.map(\.name).joined(separator: ", ")))"
        }
        return files.isEmpty ? nil : list(files.sorted(), most: .max)
    }
}
