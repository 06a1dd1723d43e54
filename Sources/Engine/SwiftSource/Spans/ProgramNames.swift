/// What the names of a program stand for, as far as can be told without its types.
///
/// Two things of one name count as one. That errs towards a program's being correct, in each use that is made of it.
struct ProgramNames {
    /// What Foundation and Dispatch offer for reading the time.
    private static let clocks: Set<String> = [
        "Date", "CFAbsoluteTimeGetCurrent", "CACurrentMediaTime", "systemUptime", "uptimeNanoseconds",
        "ContinuousClock", "SuspendingClock", "clock_gettime",
    ]

    /// The classes that are operations. A superclass from outside the program counts if its name ends in `Operation`.
    let operationClasses: Set<String>
    /// The methods and properties whose use leads to a change of an operation's state.
    let changingState: Set<String>
    /// The properties that say whether an operation has finished.
    let holdingState: Set<String>
    /// The functions and values that come from a clock.
    let tellingTime: Set<String>

    private let callbacks: Set<String>
    private let delegates: Set<String>
    /// `self`, and the names that closures give it.
    private let selves: Set<String>

    /// `earlierTypes` are the types of the same program that have been compiled already.
    init(_ files: [Constructs], earlierTypes: [TypeDeclaration]) {
        let all = files.flatMap { file in file.definitions.map { Use($0, mentions: file.names(in: $0.range)) } }
        func declared(_ kinds: Constructs.Definition.Kind...) -> [Use] {
            all.filter { kinds.contains($0.definition.kind) }
        }
        let earlier = earlierTypes.compactMap { type in type.superclass.map { (key: type.name, value: lastName($0)) } }
        let inheritance = (files.flatMap(\.superclasses) + earlier).map { (name: $0.key, mentions: [$0.value]) }
        let roots = inheritance.flatMap(\.mentions).filter { $0.hasSuffix("Operation") }
        let classes = names(leadingTo: Set(roots + ["Operation", "BlockOperation"]), through: inheritance)
        operationClasses = classes

        let members = all.filter { $0.definition.owner.map(classes.contains) == true }
        let observed = members.filter { $0.definition.modifiers.contains("dynamic") }.map(\.name)
        // finish() may be the library's, whose source is not here.
        changingState = names(leadingTo: Set(observed + ["didChangeValue", "cancel", "finish"]), through: members)
        let flags = ["isFinished", "isExecuting"]
        let properties = Set(members.filter { $0.definition.kind == .given }.map(\.name))
        let stored = properties.intersection(members.filter { flags.contains($0.name) }.flatMap(\.mentions))
        holdingState = names(leadingTo: stored.union(flags), through: declared(.alias, .other))
        tellingTime = names(leadingTo: Self.clocks, through: all)

        let protocols = Set(files.flatMap(\.protocols))
        let weakOrAbstract = declared(.given).filter {
            !$0.definition.modifiers.isDisjoint(with: ["weak", "unowned"]) || !protocols.isDisjoint(with: $0.mentions)
        }
        delegates = names(leadingTo: Set(weakOrAbstract.map(\.name)), through: declared(.alias))
        callbacks = Set(declared(.given, .alias, .other).map(\.name)).subtracting(
            declared(.function, .closure).map(\.name)
        ).union(properties)
        selves = Set(declared(.alias).filter { $0.mentions == ["self"] }.map(\.name) + ["self"])
    }

    /// Whether a statement calls a closure or a delegate that its operation was given.
    func callsBack(_ action: Constructs.Action) -> Bool {
        guard case .call(let name, let receiver, let isOptional) = action else { return false }
        // `$0` is one of a list of observers.
        if isOptional || name == "$0" || receiver == "$0" { return true }
        return isOnSelf(receiver) ? callbacks.contains(name) : receiver.map(delegates.contains) == true
    }

    func isOnSelf(_ receiver: String?) -> Bool { receiver.map(selves.contains) ?? true }

    func changesState(_ action: Constructs.Action) -> Bool {
        switch action {
        case .call(let name, _, _), .assignment(let name): changingState.contains(name)
        }
    }
}

/// A definition, with the names that it mentions.
private struct Use {
    let definition: Constructs.Definition
    let mentions: [String]

    init(_ definition: Constructs.Definition, mentions: [String]) {
        self.definition = definition
        self.mentions = mentions
    }

    var name: String { definition.name }
}

private func names(leadingTo targets: Set<String>, through uses: [Use]) -> Set<String> {
    names(leadingTo: targets, through: uses.map { ($0.name, $0.mentions) })
}

/// The targets, the names that mention one, the names that mention those, and so on.
private func names(leadingTo targets: Set<String>, through uses: [(name: String, mentions: [String])]) -> Set<String> {
    var users: [String: [String]] = [:]
    for (name, mentions) in uses {
        for mention in mentions { users[mention, default: []].append(name) }
    }
    var found = targets
    var unvisited = Array(targets)
    while let name = unvisited.popLast() { unvisited += (users[name] ?? []).filter { found.insert($0).inserted } }
    return found
}
