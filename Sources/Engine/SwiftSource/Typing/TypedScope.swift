/// What has been declared at a prompt, and which of the live program's modules holds each thing.
///
/// Each input becomes a module. A declaration may be in none: it comes from the example, it outlived its program, or
/// something that it uses was declared again. It is then compiled along with the first input that needs it.
package struct TypedScope: Sendable {
    /// An item of one of the sources.
    struct ItemID: Hashable, Comparable, Sendable {
        let source: Int
        let index: Int

        static func < (left: ItemID, right: ItemID) -> Bool { (left.source, left.index) < (right.source, right.index) }
    }

    /// A declaration that nothing has replaced.
    struct Declaration: Sendable {
        let id: ItemID
        let item: TypedItem
        /// The declaration's names that no later one has taken over.
        var names: Set<String>
        /// The source whose module holds the declaration, or nil if it is in none.
        var home: Int?
        /// Whether the declaration no longer compiles, and so is left out unless an input names it.
        var isBroken: Bool = false

        /// What to call the declaration in a message.
        var titles: [String] { item.extendedName.map { ["extension \($0)"] } ?? item.names }

        init(_ item: TypedItem, id: ItemID) {
            self.id = id
            self.item = item
            names = Set(item.names)
        }
    }

    /// The example, if there is one, and then the inputs. A place's file is an index into these.
    package internal(set) var sources: [TypedSource] = []
    var declarations: [Declaration] = []
    /// The modules of the live program, by their source.
    var modules: [Int: TypedModule] = [:]
    /// The imports so far, as written.
    var imports: [(text: String, modules: [String])] = []
    var implicitImports: Set<String> = []
    /// A module that is imported once something of its is used.
    let library: TypedSource?
    let firstInput: Int

    /// Creates a scope with the example's types and functions. The library's `name` is that of its module.
    package init(example: TypedSource?, library: TypedSource?) {
        self.library = library
        firstInput = example == nil ? 0 : 1
        guard let example else { return }
        sources = [example]
        declarations = declared(by: 0)
        addImports(of: example)
        forgetValues()
    }

    subscript(id: ItemID) -> TypedItem { sources[id.source].items[id.index] }

    package func declares(_ name: String) -> Bool { declarations.contains { $0.names.contains(name) } }

    /// The names of the types and functions, in the order in which they were declared.
    package var typesAndFunctions: [String] {
        declarations.filter { $0.item.kind == .type || $0.item.kind == .function }.flatMap(\.item.names).withoutRepeats
    }

    /// Forgets the values of a program that has ended. Returns their names, each with the text that declared it.
    ///
    /// An initializer may do anything, such as empty a file, so none is ever run again. A variable that a type or a
    /// function uses stays declared only if its initializer has yet to run, or is a plain literal.
    @discardableResult
    package mutating func forgetValues() -> [(name: String, declaration: String)] {
        let held = declarations.filter { $0.home != nil && ($0.item.kind == .variable || $0.item.runsInitializer) }
        let lost = held.flatMap { declaration in
            let text = sources[declaration.id.source].text(in: declaration.item.range)
            let names =
                declaration.item.extendedName == nil
                ? declaration.item.names.filter(declaration.names.contains) : declaration.titles
            return names.map { (name: $0, declaration: text) }
        }
        declarations.removeAll { $0.home != nil && $0.item.runsInitializer }
        var variables = declarations.filter(\.canBeLazyGlobal)
        var kept = declarations.filter { $0.item.kind != .variable }
        var unvisited = kept
        while let user = unvisited.popLast() {
            let names = user.item.usedNames
            let used = variables.filter { !$0.names.isDisjoint(with: names) }
            variables.removeAll { !$0.names.isDisjoint(with: names) }
            kept += used
            unvisited += used
        }
        declarations = kept.sorted { $0.id < $1.id }
        for index in declarations.indices { declarations[index].home = nil }
        modules = [:]
        return lost
    }

    /// Marks the declarations that hold these lines as broken, with all that uses them, and gives them.
    mutating func markBroken(holding lines: [(source: Int, line: Int)]) -> [Declaration] {
        let holders = lines.compactMap { source, line in
            sources.dropFirst(source).first?.items.lastIndex { $0.line <= line }.map {
                ItemID(source: source, index: $0)
            }
        }
        let faulty = declarations.indices.filter { holders.contains(declarations[$0].id) }
        let broken = Set(faulty + users(of: Set(faulty.flatMap { declarations[$0].names }))).sorted()
        for index in broken { declarations[index].isBroken = true }
        return broken.map { declarations[$0] }
    }

    /// Takes whatever uses these names out of its module, so that it is compiled again, and gives those declarations.
    @discardableResult
    mutating func outdateUsers(of names: Set<String>) -> [Declaration] {
        let outdated = users(of: names)
        for index in outdated { declarations[index].home = nil }
        return outdated.map { declarations[$0] }
    }

    func declared(by source: Int) -> [Declaration] {
        sources[source].items.enumerated().filter(\.element.isDeclaration).map { index, item in
            Declaration(item, id: ItemID(source: source, index: index))
        }
    }

    mutating func addImports(of source: TypedSource) {
        for item in source.items where item.kind == .importing {
            let text = source.text(in: item.range)
            if !imports.contains(where: { $0.text == text }) { imports.append((text, item.imports.map(\.module))) }
        }
    }

    /// The indices of the declarations that use these names, or use one of those, variables aside.
    func users(of names: Set<String>) -> [Int] {
        var found: Set<Int> = []
        var changed = names
        while !changed.isEmpty {
            let round = declarations.indices.filter { index in
                let item = declarations[index].item
                return item.kind != .variable && !found.contains(index)
                    && item.uses.contains { changed.contains($0.name) }
            }
            found.formUnion(round)
            // A type that kept its earlier extension would have those members twice.
            let extended = round.compactMap { declarations[$0].item.extendedName }.filter(declares)
            changed = Set(round.flatMap { declarations[$0].names } + extended)
        }
        return found.sorted()
    }
}

extension TypedScope.Declaration {
    /// Whether the declaration can be a global that is given its value on first use.
    fileprivate var canBeLazyGlobal: Bool {
        item.kind == .variable && names.count == item.names.count && !item.effects.awaits && !item.effects.mayThrow
    }
}

extension Array where Element: Hashable {
    var withoutRepeats: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
