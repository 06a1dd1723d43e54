import Messages
import Platform

extension Lesson {
    /// The lesson's file in another language, if it has one.
    package func translation(into language: Language) throws(LessonFault) -> Lesson? {
        let name = language.fileName("lesson", "md")
        return language != .english && folder.contains(name) ? try Self.read(name, id: id, in: folder) : nil
    }

    /// Each step that has a current translation is replaced by it. The rest stay in English.
    func translated(into language: Language) -> Lesson {
        guard let translation = try? translation(into: language) else { return self }
        let steps = steps.map { step in
            translation.steps.first { $0.id == step.id && $0.source == step.fingerprint && $0.behavesLike(step) }
                ?? step
        }
        return Lesson(id: id, title: translation.title, mainFile: mainFile, steps: steps, folder: folder)
    }
}

extension Step {
    /// Whether the two differ in their words only.
    package func behavesLike(_ other: Step) -> Bool { behaviour == other.behaviour }

    private var behaviour: [String] {
        var run = example
        run?.line = 0
        var parts =
            [id, "\(minutes)", String(describing: run)] + claims.map(\.condition.text)
            + excerpts.map { "\($0.file) \($0.ranges)" }
        switch prediction?.form {
        case .choice(let options): parts += options.map { "\($0.isLuck) \($0.condition.text)" }
        case .order(let items, let guarantees): parts += items.map { "\($0.mark)" } + guarantees.map { "\($0.chain)" }
        case nil: break
        }
        guard let exercise else { return parts }
        return parts + [
            "\(exercise.folder) \(exercise.given?.name ?? "") \(exercise.failingCodes) \(exercise.starterReason) \(exercise.hints.count)"
        ]
            + exercise.scenarios.map { "\($0.name) \($0.kind) \($0.explores) \($0.sanitize) \($0.timeout)" }
    }
}

extension Lesson {
    /// Records in each translation that it matches the English as it is now.
    package func stampTranslations() throws {
        for name in Language.all.dropFirst().map({ $0.fileName("lesson", "md") }) where folder.contains(name) {
            let stamped = try folder.text(name).replacing(/<!-- step ([^>]*?) *-->/) { match in
                let settings = match.1.split(separator: " ").filter { !$0.hasPrefix("source=") }
                guard let step = steps.first(where: { settings.contains("id=\($0.id)") }) else {
                    return String(match.0)
                }
                return "<!-- step \(settings.joined(separator: " ")) source=\(step.fingerprint) -->"
            }
            try Files.write(stamped, to: folder[name].path)
        }
    }
}
