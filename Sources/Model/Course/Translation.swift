import Messages
import Platform

extension Lesson {
    /// The lesson's file in another language, if it has one.
    package func translation(into language: Language) throws(LessonFault) -> Lesson? {
        let name = language.fileName("lesson", "md")
        return language != .english && folder.contains(name) ? try Self.read(name, id: id, in: folder) : nil
    }

    /// The lesson with each step replaced by its translation, if that is up to date. Other steps stay in English.
    func translated(into language: Language) -> Lesson {
        guard let translation = try? translation(into: language) else { return self }
        let steps = steps.map { english in
            translation.steps.first { $0.isCurrentTranslation(of: english) } ?? english
        }
        return Lesson(
            id: id, title: translation.title, mainFile: mainFile, isPortable: isPortable, steps: steps, folder: folder,
            images: images)
    }

    /// Records in each translation that it matches the English as it is now.
    package func stampTranslations() throws {
        let fileNames = Language.all.filter { $0 != .english }.map { $0.fileName("lesson", "md") }
        for name in fileNames where folder.contains(name) {
            let stamped = try folder.text(name).replacing(/<!-- step (?<settings>[^>]*?) *-->/) { match in
                stampedComment(settings: match.settings) ?? String(match.0)
            }
            try Files.write(stamped, to: folder[name].path)
        }
    }

    /// A step's comment with `source` set to the English step's fingerprint, or nil if there is no such step.
    private func stampedComment(settings: Substring) -> String? {
        let kept = settings.split(separator: " ").filter { !$0.hasPrefix("source=") }
        guard let step = steps.first(where: { kept.contains("id=\($0.id)") }) else { return nil }
        return "<!-- step \(kept.joined(separator: " ")) source=\(step.fingerprint) -->"
    }
}

extension Step {
    /// Whether this step and another differ only in their wording.
    package func behavesLike(_ other: Step) -> Bool { behaviour == other.behaviour }

    fileprivate func isCurrentTranslation(of english: Step) -> Bool {
        id == english.id && source == english.fingerprint && behavesLike(english)
    }

    /// All that a translation must keep, spelt out so that it can be compared.
    private var behaviour: [String] {
        var parts = [id, "\(minutes)", example?.behaviour ?? ""] + needs + typed
        parts += (claims + experiments.flatMap(\.claims)).map(\.condition.text)
        parts += excerpts.map { "\($0.file) \($0.ranges) \($0.marked)" }
        parts += exhibits.map { "\($0.kind) \($0.sources)" }
        parts += experiments.flatMap { [$0.changed.text, $0.example.behaviour] }
        parts += prediction?.behaviour ?? []
        parts += exercise?.behaviour ?? []
        return parts
    }
}

extension Example {
    fileprivate var behaviour: String {
        var run = self
        // A translation has the same link on another line.
        run.line = 0
        return String(describing: run)
    }
}

extension Prediction {
    fileprivate var behaviour: [String] {
        switch form {
        case .choice(let options): options.map { "\($0.isNondeterministic) \($0.condition.text)" }
        case .order(let items, let guarantees): items.map { "\($0.mark)" } + guarantees.map { "\($0.chain)" }
        }
    }
}

extension Exercise {
    fileprivate var behaviour: [String] {
        let settings = "\(folder) \(given?.name ?? "") \(failingCodes) \(starterReason) \(usage) \(hints.count)"
        let puzzleSettings = puzzle.map { "\($0.goal.condition.text) \($0.solution) \($0.hintCount)" } ?? ""
        return [settings, puzzleSettings, "\(isOfTests) \(isMainActorDefault)"] + scenarios.map { $0.given?.name ?? "" }
            + scenarios.map { "\($0.name) \($0.kind) \($0.explores) \($0.sanitize) \($0.timeout) \($0.waitLimit ?? 0)" }
    }
}

extension Step {
    /// Short enough to copy into a translation by hand.
    private static let fingerprintLength = 8

    /// A hash by which an outdated translation is detected. Only the words count, so rewrapping does not change it.
    package var fingerprint: String {
        let words = markdown.flatMap { $0.split { $0.isWhitespace } }
        return String(Platform.fingerprint(words.map(String.init)).suffix(Self.fingerprintLength))
    }
}
