import Messages

extension TypedScope {
    /// What the live program has been given, as one file that does the same.
    package var savedProgram: SavedProgram { SavedProgram(self) }
}

/// The inputs of typed Swift, joined into one file.
///
/// A file can declare a name only once, so an earlier declaration gets a number, as in `sum_1`, or is left out if
/// nothing that ran has used it.
package struct SavedProgram {
    /// A name as one of the modules declares it.
    private struct Version: Hashable {
        let name: String
        let home: Int
    }

    /// An item as one of the modules has it.
    private struct Entry {
        let id: TypedScope.ItemID
        let item: TypedItem
        let module: TypedModule
        /// Whether the user wrote the item, and nothing has replaced it.
        let isCurrent: Bool

        var isOwn: Bool { id.source == module.source }
        var versions: [Version] { item.names.map { Version(name: $0, home: module.source) } }
        var extended: Version? { item.extendedName.flatMap(version) }

        func version(of name: String) -> Version? { module.homes[name].map { Version(name: name, home: $0) } }
    }

    /// Seconds that are added to a pause, so that what happened during it is over by its end.
    private static let pauseMargin = 0.1

    private let scope: TypedScope
    private var entries: [Entry] = []
    private var newNames: [Version: String] = [:]

    fileprivate init(_ scope: TypedScope) {
        self.scope = scope
        entries = needed(among: allEntries())
        let versions = entries.flatMap(\.versions).withoutRepeats.filter { isPlainIdentifier($0.name) }
        let current = Set(entries.filter(\.isCurrent).flatMap(\.versions))
        var taken = Set(entries.flatMap(\.item.words))
        for (name, all) in Dictionary(grouping: versions, by: \.name) {
            let keeper = all.last(where: current.contains) ?? all.last
            for version in all where version != keeper {
                newNames[version] = (1...).lazy.map { "\(name)_\($0)" }.first { taken.insert($0).inserted }
            }
        }
    }

    /// The first line of a declaration or statement that another program has and this one lacks, if there is any.
    package func firstMissing(from other: SavedProgram) -> String? {
        let own = timesTyped
        let missing = other.timesTyped.filter { code, count in own[code, default: 0] < count }
        return missing.keys.min().map { String($0.prefix { !$0.isNewline }) }
    }

    /// The names that are still declared, but that it leaves out because they need a value that was lost.
    package var unusableNames: [String] {
        let kept = Set(entries.map(\.id))
        return scope.declarations.filter { $0.id.source >= scope.firstInput && !kept.contains($0.id) }.flatMap(\.names)
    }

    /// What was typed and is not in it: code that was replaced, that never ran, or whose program has ended.
    package var leftOut: [String] {
        let kept = Set(entries.map(\.id))
        return scope.sources.enumerated().dropFirst(scope.firstInput).flatMap { number, source in
            source.items.enumerated().filter { index, item in
                item.kind != .importing && !kept.contains(TypedScope.ItemID(source: number, index: index))
            }.map { source.text(in: $0.element.rangeWithComments).trimmed }
        }
    }

    /// How often the file has each piece of typed code.
    private var timesTyped: [String: Int] {
        let typed = Set(entries.map(\.id)).filter { $0.source >= scope.firstInput }
        return Dictionary(typed.map { (scope.sources[$0.source].text(in: scope[$0].range), 1) }, uniquingKeysWith: +)
    }

    /// The source of the saved file.
    package var text: String {
        let modules = entries.map(\.module)
        let library = modules.contains(where: \.usesLibrary) ? scope.library.map { "import \($0.name)" } : nil
        let imports = (["import Foundation"] + scope.imports.map(\.text) + [library].compactMap(\.self)).withoutRepeats
        let awaits = modules.contains(where: \.outcome.awaits)
        var text = imports.joined(separator: "\n") + "\n"
        var previous: (source: Int, isLong: Bool) = (-1, true)
        for entry in entries {
            let code = code(of: entry)
            let isLong = code.contains("\n")
            if isLong || previous.isLong { text += "\n" }
            if entry.module.source != previous.source { text += pause(before: entry.module, awaits: awaits) }
            text += code + "\n"
            previous = (entry.module.source, isLong)
        }
        return text
    }

    // MARK: What goes in

    private func allEntries() -> [Entry] {
        // The declarations that are in no module come last, as if one more input had needed them.
        let homeless = compilable(scope.declarations.filter { $0.home == nil && !$0.isBroken }).filter {
            $0.id.source >= scope.firstInput
        }
        let last = TypedModule(source: scope.sources.count, items: [], carrying: Set(homeless.map(\.id)), in: scope)
        return (scope.modules.values.sorted { $0.source < $1.source } + [last]).flatMap { module in
            (module.carried + ownItems(of: module)).map { id in
                let isCurrent = scope.declarations.contains { $0.id == id && $0.home ?? last.source == module.source }
                return Entry(
                    id: id, item: scope[id], module: module, isCurrent: isCurrent && id.source >= scope.firstInput)
            }
        }
    }

    /// The declarations, less those that need a lost variable, directly or through one another.
    private func compilable(_ declarations: [TypedScope.Declaration]) -> [TypedScope.Declaration] {
        let variables = scope.sources.flatMap(\.items).filter { $0.kind == .variable || $0.runsInitializer }.flatMap(
            \.names)
        var missing = Set(variables.filter { !scope.declares($0) })
        var kept = declarations
        while let index = kept.firstIndex(where: { !$0.item.usedNames.isDisjoint(with: missing) }) {
            missing.formUnion(kept.remove(at: index).names)
        }
        return kept
    }

    private func ownItems(of module: TypedModule) -> [TypedScope.ItemID] {
        guard module.source < scope.sources.count else { return [] }
        let input = scope.sources[module.source]
        return input.items.enumerated().filter { index, item in
            let wasLeftOut = index == input.finalBlockingCall || item.runs && index > module.outcome.thrownItem ?? .max
            return item.kind != .importing && !wasLeftOut
        }.map { TypedScope.ItemID(source: module.source, index: $0.offset) }
    }

    private func needed(among all: [Entry]) -> [Entry] {
        var candidates = Set(all.indices.filter { !isSuperseded($0, among: all) })
        var kept: [Int] = []
        var used: Set<Version> = []
        func isNeeded(_ entry: Entry) -> Bool {
            if entry.isCurrent || entry.isOwn && entry.item.runs { return true }
            if entry.item.extendedName != nil { return entry.extended.map(used.contains) ?? true }
            return entry.item.kind == .unnamed || !used.isDisjoint(with: entry.versions)
        }
        while case let found = candidates.filter({ isNeeded(all[$0]) }), !found.isEmpty {
            candidates.subtract(found)
            kept += found
            for entry in found.map({ all[$0] }) {
                used.formUnion(entry.item.uses.compactMap { entry.version(of: $0.name) })
                used.formUnion(entry.module.earlierHomes.map(Version.init))
            }
        }
        return kept.sorted().map { all[$0] }
    }

    /// Whether a later entry replaces this extension or operator. Neither can be renamed, so only the last one stays.
    private func isSuperseded(_ index: Int, among all: [Entry]) -> Bool {
        let entry = all[index]
        guard entry.item.extendedName != nil || entry.item.kind == .unnamed else { return false }
        return all[(index + 1)...].contains { later in
            guard later.module.source != entry.module.source, later.item.kind == entry.item.kind else { return false }
            if entry.item.kind == .unnamed {
                return later.id == entry.id
                    || later.item.names == entry.item.names
                        && later.item.members.map(\.overloadKey) == entry.item.members.map(\.overloadKey)
            }
            return later.extended == entry.extended && !later.item.additions.isDisjoint(with: entry.item.additions)
        }
    }

    // MARK: How it is written

    private func code(of entry: Entry) -> String {
        let item = entry.item
        let source = scope.sources[entry.id.source]
        let start = item.rangeWithComments.lowerBound
        var edits = renamings(in: entry)
        func surround(with opening: String, _ closing: String) {
            edits.insert((item.range.lowerBound..<item.range.lowerBound, opening), at: 0)
            edits.append((item.range.upperBound..<item.range.upperBound, closing))
        }
        if entry.isOwn, entry.module.outcome.shownItems.contains(entry.id.index) { surround(with: "print(", ")") }
        if entry.isOwn, entry.module.outcome.thrownItem == entry.id.index {
            surround(with: "do { ", " } catch { print(error) }")
        }
        var bytes = Array(source.text(in: item.rangeWithComments).utf8)
        for (range, text) in edits.reversed() {
            bytes.replaceSubrange(range.lowerBound - start..<range.upperBound - start, with: text.utf8)
        }
        return String(decoding: bytes, as: UTF8.self).trimmed
    }

    /// The edits that rename what an entry declares and uses, in order of position.
    private func renamings(in entry: Entry) -> [(range: Range<Int>, text: String)] {
        let items = scope.sources[entry.id.source].items
        let early = entry.isOwn ? TypedModule.usesBeforeDeclaration(in: entry.id.index, of: items).map(\.range) : []
        // Inside a type, its members come before anything at the top level.
        let members = Set(entry.item.types.flatMap { scope.memberNames(ofType: $0.name, withPrivate: true) })
        return entry.item.uses.filter { !members.contains($0.name) || entry.item.names.contains($0.name) }.compactMap {
            use in
            let earlierHome = early.contains(use.range) ? entry.module.earlierHomes[use.name] : nil
            guard let home = earlierHome ?? entry.module.homes[use.name] else {
                return libraryName(for: use.name).map { (use.range, $0) }
            }
            return newNames[Version(name: use.name, home: home)].map { (use.range, $0) }
        }
    }

    /// How to go on naming something of the library's that a later declaration hides.
    private func libraryName(for name: String) -> String? {
        guard let library = scope.library, library.items.contains(where: { $0.names.contains(name) }),
            scope.declares(name)
        else { return nil }
        return "\(library.name).\(name)"
    }

    private func pause(before module: TypedModule, awaits: Bool) -> String {
        guard module.outcome.pause > 0 else { return "" }
        let length = decimal(module.outcome.pause + Self.pauseMargin, places: 1)
        let wait =
            awaits ? "try await Task.sleep(for: .seconds(\(length)))" : "RunLoop.main.run(until: .now + \(length))"
        return "\(wait)  // \(tr("The prompt waited here."))\n"
    }
}
