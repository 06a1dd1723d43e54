import Messages

/// Edits a copy of code written for Apple's systems so that it compiles here and means the same.
struct Adapter {
    static let shimModule: String = "AppleShims"

    let drafts: [Draft]
    /// What was adapted, each thing once, in the words that the user sees.
    private(set) var changes: [Message] = []
    private var noted: Set<Message> = []
    var implicitImports: Set<String> = []
    /// The type marked `@main`, if there is one.
    private(set) var entryPoint: EntryPoint?

    /// The names of the program's own types, which come before the shims' of the same name.
    let declaredTypeNames: Set<String>
    /// Whether the program has an `observe` of its own, so that a call of that name need not be Foundation's.
    let declaresObserve: Bool
    let visibility: Visibility

    /// Parses and adapts the sources. `isWatched` says that the copy is to run under the probe.
    init(_ sources: [(name: String, text: String)], isWatched: Bool = true) throws(Failure) {
        var drafts: [Draft] = []
        for (index, source) in sources.enumerated() {
            drafts.append(Draft(try Outline(source.text, name: source.name), index: index, displayName: source.name))
        }
        self.init(drafts, isWatched: isWatched)
        if drafts.map(\.outline.text) != sources.map(\.text) {
            changes.insert(Message("spaces and quotes from a web page"), at: 0)
        }
    }

    /// Adapts the drafts. `earlierTypes` are the types of the same program that have been compiled already.
    init(_ drafts: [Draft], earlierTypes: [TypeDeclaration] = [], isWatched: Bool = true) {
        let allTypes = drafts.flatMap(\.outline.types) + earlierTypes
        self.drafts = drafts
        declaredTypeNames = Set(allTypes.filter { $0.kind != .extension }.map(\.name))
        visibility = Visibility(allTypes)
        declaresObserve =
            drafts.contains { $0.outline.code.functionNames.contains("observe") }
            || earlierTypes.contains { $0.members.contains { $0.name == "observe" } }

        for draft in drafts {
            adaptImports(in: draft)
            adaptKeyPaths(in: draft)
            adaptSelectors(in: draft)
            emulateAutomaticNotifications(in: draft)
            removeObjectiveCMarks(in: draft)
        }
        supplyKeyValueOverrides()
        adaptThreadSubclasses()
        if isWatched {
            markDirectCalls()
            watchContinuations()
        }
        entryPoint = adaptEntryPoint()
        // Last, since what moves takes its edits along.
        moveOverridesIntoClasses()
    }

    /// Every type and extension of the program, with the file that it is in.
    var types: [(draft: Draft, type: TypeDeclaration)] {
        drafts.flatMap { draft in draft.outline.types.map { (draft, $0) } }
    }

    mutating func note(_ change: Message) {
        if noted.insert(change).inserted { changes.append(change) }
    }

    mutating func useShims(for change: Message) {
        implicitImports.insert(Self.shimModule)
        note(change)
    }
}
