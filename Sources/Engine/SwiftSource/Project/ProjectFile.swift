import Synchronization

/// A file of a project. It is parsed when something in it is first asked for, which for most files is never.
package final class ProjectFile: Sendable {
    package let path: String
    package let text: String
    let skim: Skim
    private let parsedDeclarations = Mutex<[Declaration]?>(nil)
    private let parsedMentions = Mutex<[Mention]?>(nil)

    package init(path: String, text: String) {
        self.path = path
        self.text = text
        skim = Skim(text)
    }

    package var holdsTests: Bool { skim.imports.contains(where: isTestingModule) }

    /// The folder of its target, where that is laid out as in a package.
    var target: String? {
        let parts = path.split(separator: "/").dropLast()
        return parts.lastIndex(of: "Sources").map { parts.prefix($0 + 2).joined(separator: "/") }
    }

    /// Empty if it cannot be parsed.
    var declarations: [Declaration] {
        parsedDeclarations.withLock { known in
            if known == nil { known = parse(text) { Declaration.all(in: $0) } ?? [] }
            return known ?? []
        }
    }

    var mentions: [Mention] {
        parsedMentions.withLock { known in
            if known == nil { known = Mention.all(in: text) }
            return known ?? []
        }
    }

    var imports: Set<String> { Set(declarations.filter { $0.kind == .import }.map(\.name)) }

    func line(at position: Int) -> Int { text.utf8.prefix(position).count { $0 == UInt8(ascii: "\n") } + 1 }

    /// Its text without these stretches. Every line keeps its number.
    func text(without ranges: [Range<Int>]) -> String {
        var bytes: [UInt8] = []
        let original = Array(text.utf8)
        var position = 0
        for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) where range.lowerBound >= position {
            bytes += original[position..<range.lowerBound]
            bytes += original[range].filter { $0 == UInt8(ascii: "\n") }
            position = range.upperBound
        }
        return String(decoding: bytes + original[position...], as: UTF8.self)
    }
}

func isTestingModule(_ module: String) -> Bool { ["XCTest", "Testing", "Quick"].contains(module) }
