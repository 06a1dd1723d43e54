import Messages

/// An input that is about to be compiled, and the scope that there will be once it has run.
package struct TypedUnit: Sendable {
    /// The scope with the input's declarations in it, in place of those that they replace.
    private(set) var scope: TypedScope
    let earlier: TypedScope
    private(set) var module: TypedModule
    /// What the user should know of the earlier declarations.
    package private(set) var notes: [Message] = []
    /// Whether `reopensTypes` would make a difference.
    package let canReopenTypes: Bool

    /// - Parameters:
    ///   - reopensTypes: Whether the types that it extends are declared again with it. Some extensions compile only
    ///     beside their type, but the values made so far do not get the extension then.
    ///   - brokenLines: Where earlier declarations have failed to compile with it. Those are left out.
    package init(
        _ input: TypedSource, in earlier: TypedScope, reopensTypes: Bool = false,
        brokenLines: [(source: Int, line: Int)] = []
    ) throws(Failure) {
        try Self.requireInitialValues(in: input)
        var scope = earlier
        let source = scope.sources.count
        scope.sources.append(input)
        let added = scope.declared(by: source)
        let items = added.map(\.item)
        let replacedExtensions = scope.removeWhatIsReplaced(by: items)
        let reopenable = scope.typesWithExtensions(touchedBy: items)
        let reopened = scope.typesToReopen(for: items, replacing: replacedExtensions).union(
            reopensTypes ? reopenable : [])
        let outdated = scope.outdateUsers(
            of: Set(items.filter { $0.kind != .variable }.flatMap(\.names)).union(reopened))
        // What was broken may have been mended.
        for index in scope.users(of: Set(items.flatMap(\.names))) { scope.declarations[index].isBroken = false }
        let broken = scope.markBroken(holding: brokenLines)
        scope.declarations += added
        let renewed = outdated.filter { old in !broken.contains { $0.id == old.id } }

        self.earlier = earlier
        self.scope = scope
        canReopenTypes = !reopenable.isSubset(of: reopened)
        module = TypedModule(
            source: source, items: input.items, carrying: Set(renewed.map(\.id)), in: scope,
            earlier: earlier.declarations)
        writeNotes(renewed: renewed, broken: broken, replacedExtensions: replacedExtensions)
    }

    private mutating func writeNotes(
        renewed: [TypedScope.Declaration], broken: [TypedScope.Declaration],
        replacedExtensions: [TypedScope.Declaration]
    ) {
        let own = Set(input.items.flatMap(\.names))
        let renewedNames = renewed.flatMap(\.item.names).filter { !own.contains($0) }.withoutRepeats
        if !renewedNames.isEmpty {
            notes.append(
                Message("Declared again with it: \(list(renewedNames)). Values made earlier keep the old code."))
        }
        if !broken.isEmpty {
            notes.append(Message("Left out until it compiles again: \(list(broken.flatMap(\.titles).withoutRepeats))."))
        }
        let extended = replacedExtensions.filter { $0.id.source >= scope.firstInput }.compactMap(\.item.extendedName)
        if !extended.isEmpty {
            notes.append(Message("This replaces your earlier extension of \(list(extended.withoutRepeats))."))
        }
        if finalBlockingCall != nil {
            notes.append(Message("The prompt serves the main queue, so the call that would never return is left out."))
        }
    }

    var input: TypedSource { scope.sources[module.source] }

    /// The input's index among the sources.
    package var source: Int { module.source }
    package var moduleName: String { scope.moduleName(of: module.source) }
    package var awaits: Bool { input.awaits }
    var finalBlockingCall: Int? { input.finalBlockingCall }

    /// The sources whose modules the compiler must be able to find. Leaving the others out spares it loading them.
    package var neededModules: [Int] {
        module.imported.union(scope.modules.values.filter(\.isNeededIndirectly).map(\.source)).sorted()
    }

    /// Whether the modules that the unit imports are still those of this scope's program.
    package func isBuilt(on scope: TypedScope) -> Bool { earlier.modules.count == scope.modules.count }

    /// The scope once the input has run.
    package func scope(after outcome: TypedOutcome, of prepared: PreparedProgram) -> TypedScope {
        var scope = scope
        var module = module
        module.outcome = outcome
        module.outcome.awaits = prepared.awaitsAtTopLevel
        scope.modules[source] = module
        scope.addImports(of: input)
        scope.implicitImports = Set(prepared.implicitImports)
        for (index, declaration) in scope.declarations.enumerated()
        where declaration.id.source == source || module.carried.contains(declaration.id) {
            scope.declarations[index].home = source
        }
        if let thrown = outcome.thrownItem { takeBackVariables(from: thrown, in: &scope) }
        return scope
    }

    /// Removes the variables that a throw left with no value, so that their names go on meaning what they did.
    private func takeBackVariables(from firstItem: Int, in scope: inout TypedScope) {
        let names = Set(input.items.dropFirst(firstItem).filter { $0.kind == .variable }.flatMap(\.names))
        scope.declarations.removeAll { $0.id.source == source && !$0.names.isDisjoint(with: names) }
        for declaration in earlier.declarations where !declaration.names.isDisjoint(with: names) {
            var restored = declaration
            restored.names.formIntersection(names)
            scope.declarations.append(restored)
        }
        let readers = scope.declarations.filter {
            $0.home == source && $0.item.kind != .variable && !$0.item.usedNames.isDisjoint(with: names)
        }
        scope.outdateUsers(of: Set(readers.flatMap { $0.item.names + [$0.item.extendedName].compactMap(\.self) }))
    }

    /// Throws if an input declares a variable and gives it no value, since nothing stops a later input from reading it.
    private static func requireInitialValues(in input: TypedSource) throws(Failure) {
        for (index, item) in input.items.enumerated() {
            let later = input.items.dropFirst(index + 1).filter(\.runs)
            for variable in item.variablesWithoutValue
            where !later.contains(where: { $0.words.contains(variable.name) }) {
                throw Failure(
                    tr("\(variable.name) has no value, and a later input could read it."),
                    fix: tr("Give it one where it is declared, or make it an optional var."))
            }
        }
    }
}

extension TypedSource {
    /// The last item to run, if it only keeps a script alive.
    var finalBlockingCall: Int? { items.lastIndex(where: \.runs).flatMap { items[$0].parksMainThread ? $0 : nil } }
}

extension TypedScope {
    func moduleName(of source: Int) -> String { "Input_\(source - firstInput + 1)" }

    /// Removes the declarations that these items replace, and returns the extensions among them.
    fileprivate mutating func removeWhatIsReplaced(by items: [TypedItem]) -> [Declaration] {
        let additions = Set(items.flatMap(\.additions))
        func isReplacedExtension(_ old: Declaration) -> Bool {
            old.item.extendedName != nil && !old.item.additions.isDisjoint(with: additions)
        }
        let extensions = declarations.filter(isReplacedExtension)
        declarations.removeAll(where: isReplacedExtension)
        for item in items {
            for (index, old) in declarations.enumerated() where !item.isOverload(of: old.item) {
                declarations[index].names.subtract(item.names)
            }
        }
        declarations.removeAll { $0.names.isEmpty && !$0.item.names.isEmpty }
        return extensions
    }

    /// The earlier types that these items change, and that must therefore be compiled with them.
    fileprivate func typesToReopen(for items: [TypedItem], replacing extensions: [Declaration]) -> Set<String> {
        var names: Set<String> = []
        for old in extensions {
            guard let name = old.item.extendedName, let type = type(named: name) else { continue }
            if type.home == old.home { names.insert(name) }
        }
        for item in items {
            if let name = item.extendedName, let type = type(named: name) {
                // Only beside its type does the compiler refuse a member that the type has already.
                if !type.item.additions.isDisjoint(with: item.additions) { names.insert(name) }
            }
            guard item.needsStandIns, let root = ancestors(from: item.extendedName ?? item.types.first?.superclass).last
            else { continue }
            if root.home.flatMap({ modules[$0] })?.hasStandIns != true { names.formUnion(root.names) }
        }
        return names
    }

    /// The earlier types that these items extend, or inherit an extension from.
    fileprivate func typesWithExtensions(touchedBy items: [TypedItem]) -> Set<String> {
        let extended = Set(declarations.compactMap(\.item.extendedName))
        let inherited = items.flatMap { ancestors(from: $0.types.first?.superclass) }.flatMap(\.names).filter(
            extended.contains)
        let own = Set(items.flatMap(\.names))
        return Set(items.compactMap(\.extendedName) + inherited).filter {
            type(named: $0)?.home != nil && !own.contains($0)
        }
    }

    func type(named name: String) -> Declaration? {
        declarations.last { $0.item.kind == .type && $0.names.contains(name) }
    }

    /// The type of this name, and then its superclasses, as far as they were declared here.
    func ancestors(from name: String?) -> [Declaration] {
        var found: [Declaration] = []
        var next = name
        while let parent = next.flatMap(type(named:)), !found.contains(where: { $0.id == parent.id }) {
            found.append(parent)
            next = parent.item.types.first?.superclass
        }
        return found
    }
}

extension TypedItem {
    /// Whether both are functions that can stand side by side.
    fileprivate func isOverload(of other: TypedItem) -> Bool {
        guard let own = members.first, let others = other.members.first else { return false }
        return own.kind == .function && others.kind == .function && own.overloadKey != others.overloadKey
    }
}
