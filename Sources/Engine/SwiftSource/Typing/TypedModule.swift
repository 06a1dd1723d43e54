/// One input as it is compiled: its own items, the earlier declarations that come with it, and what it imports.
struct TypedModule: Sendable {
    /// A name that is imported by itself, which keeps out the older things of that name.
    struct NamedImport: Hashable, Sendable {
        let home: Int
        let keyword: String
        let name: String
    }

    /// The input's index among the sources.
    let source: Int
    /// The earlier declarations that had no module, and are compiled into this one.
    private(set) var carried: [TypedScope.ItemID] = []
    /// The module that holds each declared name that the input mentions, which may be this one.
    private(set) var homes: [String: Int] = [:]
    /// The earlier module of each variable that the input reads and then declares again, as in `let count = count + 1`.
    private(set) var earlierHomes: [String: Int] = [:]
    private(set) var namedImports: Set<NamedImport> = []
    private(set) var wholeImports: Set<Int> = []
    /// The modules whose members must be visible: those of the extensions, and of the types that the input's values may
    /// have.
    private(set) var memberImports: Set<Int> = []
    /// The modules of the types that the input's values may have, with this one if it declares any.
    private(set) var typeHomes: Set<Int> = []
    /// Whether a module that uses this one can need it without naming anything in it.
    private(set) var isNeededIndirectly = false
    private(set) var usesLibrary = false
    /// Whether the module's classes are given the superclasses that stand in for Apple's.
    private(set) var hasStandIns = false
    var outcome: TypedOutcome = TypedOutcome()

    /// Works out what these items need, beside the `wanted` declarations. `earlier` are those from before the input.
    init(
        source: Int, items: [TypedItem], carrying wanted: Set<TypedScope.ItemID>, in scope: TypedScope,
        earlier: [TypedScope.Declaration] = []
    ) {
        self.source = source
        let all = items + gather(for: items, wanting: wanted, in: scope)
        findEarlierValues(for: items, among: earlier)
        typeHomes = Set(imported.flatMap { scope.modules[$0]?.typeHomes ?? [] })
        memberImports.formUnion(typeHomes)
        if all.contains(where: \.mayDeclareType) { typeHomes.insert(source) }
        isNeededIndirectly = typeHomes.contains(source) || all.contains { $0.extendedName != nil }
        usesLibrary = scope.library.map { library in all.contains { uses(library, in: $0) } } ?? false
        hasStandIns = all.contains(where: \.needsStandIns)
    }

    /// Every module that this one imports.
    var imported: Set<Int> { Set(namedImports.map(\.home)).union(wholeImports).union(memberImports) }

    /// Imports or carries each declaration that is needed, and gives those that it carries.
    private mutating func gather(
        for items: [TypedItem], wanting wanted: Set<TypedScope.ItemID>, in scope: TypedScope
    ) -> [TypedItem] {
        var candidates = scope.declarations.filter { $0.id.source != source }
        var words = Set(items.flatMap(\.words))
        for name in items.flatMap(\.names) { homes[name] = source }
        while let index = candidates.firstIndex(where: {
            wanted.contains($0.id) || Self.isNeeded($0, by: words, in: scope)
        }) {
            let declaration = candidates.remove(at: index)
            for name in declaration.names { homes[name] = declaration.home ?? source }
            guard let home = declaration.home else {
                carried.append(declaration.id)
                words.formUnion(declaration.item.words)
                continue
            }
            if declaration.item.extendedName != nil { memberImports.insert(home) }
            for name in declaration.names { add(name, of: declaration, from: home) }
        }
        carried.sort()
        return carried.map { scope[$0] }
    }

    private static func isNeeded(_ declaration: TypedScope.Declaration, by words: Set<String>, in scope: TypedScope)
        -> Bool
    {
        let item = declaration.item
        if declaration.isBroken { return !declaration.names.isDisjoint(with: words) }
        if item.kind == .unnamed { return true }
        guard let extended = item.extendedName, let body = item.types.first else {
            return !declaration.names.isDisjoint(with: words)
        }
        // A conformance is used without being named. One to a protocol that was typed is of no use without that.
        let protocols = body.inheritedTypes.compactMap(\.name)
        let mayBeUsedUnnamed = !scope.declares(extended) && protocols.contains { !scope.declares($0) }
        return declaration.home != nil || mayBeUsedUnnamed
            || !words.isDisjoint(with: [extended] + protocols + body.members.map(\.name))
    }

    private mutating func add(_ name: String, of declaration: TypedScope.Declaration, from home: Int) {
        if declaration.item.kind == .unnamed {
            wholeImports.insert(home)
        } else {
            namedImports.insert(NamedImport(home: home, keyword: declaration.item.importKeyword, name: name))
        }
    }

    private mutating func findEarlierValues(for items: [TypedItem], among earlier: [TypedScope.Declaration]) {
        for use in items.indices.flatMap({ Self.usesBeforeDeclaration(in: $0, of: items) }) {
            guard let declaration = earlier.last(where: { $0.names.contains(use.name) }), let home = declaration.home
            else { continue }
            earlierHomes[use.name] = home
            add(use.name, of: declaration, from: home)
        }
    }

    /// Where an item reads a variable that it or a later item declares.
    static func usesBeforeDeclaration(in index: Int, of items: [TypedItem]) -> [NameUse] {
        guard items[index].runs else { return [] }
        let coming = Set(items[index...].filter { $0.kind == .variable }.flatMap(\.names))
        return items[index].uses.filter { $0.isImmediate && coming.contains($0.name) }
    }

    private func uses(_ library: TypedSource, in item: TypedItem) -> Bool {
        library.items.contains { offered in
            guard offered.extendedName != nil else {
                return offered.names.contains { item.words.contains($0) && homes[$0] == nil }
            }
            return offered.types.flatMap(\.members).contains { member in
                item.words.contains(member.name) && (member.signature?.isAsync != true || item.words.contains("await"))
            }
        }
    }
}

/// What came of running an input. A saved program is written to do the same.
package struct TypedOutcome: Sendable {
    /// The indices of the items whose values were shown.
    package var shownItems: Set<Int> = []
    /// The index of the item that threw, after which none ran.
    package var thrownItem: Int?
    /// The seconds for which the program went on working at the prompt before this input.
    package var pause: Double = 0
    var awaits: Bool = false

    package init() {}
}

extension TypedItem {
    /// Whether the item may declare a type. `some` makes a type too, which has no name.
    fileprivate var mayDeclareType: Bool { kind == .type || kind == .unnamed || words.contains("some") }

    /// Whether the item has a member that only Apple's Foundation lets one override.
    var needsStandIns: Bool { types.flatMap(\.members).contains { Adapter.standInChange(for: $0) != nil } }
}
