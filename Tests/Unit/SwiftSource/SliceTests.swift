import Testing

@testable import SwiftSource
@testable import TestSupport

private func project(_ files: KeyValuePairs<String, String>) -> Project {
    Project(files.map { ProjectFile(path: $0.key, text: $0.value) })
}

/// What the first class needs, as one text.
private func slice(of project: Project) throws -> String {
    let subject = try #require(project.operationClasses.first)
    return Slice(of: subject, in: project, mostFiles: 100) { $0 == "finish" }.sources.map(\.text).joined()
}

struct SliceTests {
    @Test func classesAreFoundThroughFilesAliasesAndNesting() {
        let found = project([
            "a.swift":
                "final class Leaf:\n    Middle<Int> {}\n// class Commented: Operation {}\nlet a = \"class Quoted: Operation {\"",
            "b.swift": "class Middle<T>: Jobs.Root {}\nclass Query: GraphOperation {}\nclass Ring: Ring {}",
            "c.swift": "typealias Op = Foundation.Operation\nenum Jobs { class Root: Op {} }",
            "d.swift": "extension Jobs.Root { class Inner: Leaf {} }",
        ]).operationClasses
        #expect(found.map(\.name) == ["Leaf", "Middle", "Jobs.Root", "Jobs.Root.Inner"])
        #expect(found.map(\.line) == [1, 1, 2, 1] && found[0].lineageNames == ["Leaf", "Middle", "Jobs.Root"])
    }

    @Test func onlyWhatIsMentionedOrCalledUnseenIsKept() throws {
        let text = try slice(
            of: project([
                "a.swift":
                    "import Mine\nclass Job: Operation { let box = Box(); func go() { box.wanted(); helper() } }\nprint(9)",
                "b.swift":
                    "struct Box: Shaped { let stored = 1\nfunc wanted() {}\nfunc spare() {}\nvar description: String { \"\" }\nfunc shape() {} }",
                "c.swift": "#if DEBUG\n    func helper() {}\n#endif\nfunc idle() {}\nprotocol Shaped { func shape() }",
                "d.swift": "extension Job { func finish() {}\nfunc present() {} }\nprivate func helper() { hidden() }",
            ]))
        for kept in ["stored", "func wanted", "description", "func shape() {}", "func helper() {}", "func finish"] {
            #expect(text.contains(kept), "\(kept)")
        }
        for gone in ["Mine", "print(9)", "spare", "idle", "present", "hidden"] {
            #expect(!text.contains(gone), "\(gone)")
        }
    }

    @Test func ofTwoTypesWithOneNameTheNearerIsMeant() throws {
        let text = try slice(
            of: project([
                "One/Job.swift": "class Job: Operation { let box = Box() }",
                "Two/Box.swift": "struct Box { let far = 1 }", "One/Box.swift": "struct Box { let near = 1 }",
            ]))
        #expect(text.contains("near") && !text.contains("far"))
    }

    @Test func anotherTargetsOwnOperationIsNotTheSuperclass() throws {
        let text = try slice(
            of: project([
                "Sources/One/Job.swift": "class Job: Operation {}",
                "Sources/Two/Operation.swift": "final class Operation: Foundation.Operation { let foreign = 1 }",
            ]))
        #expect(!text.contains("foreign"))
    }

    @Test func whereMentionsLeadTooFarTheCompilerSaysWhatIsNeeded() throws {
        let chain = (0..<60).map {
            ProjectFile(path: "\($0).swift", text: "struct Link\($0) { let next: Link\($0 + 1) }")
        }
        let own = [
            "class Job: Operation { func go() { retry(); name.shouted } }",
            "extension String { func retry() { Link0() }\nvar shouted: String { self } }",
        ]
        let project = Project(own.enumerated().map { ProjectFile(path: "own\($0).swift", text: $1) } + chain)
        var slice = Slice(of: project.operationClasses[0], in: project, mostFiles: 100) { _ in false }
        #expect(slice.files == [0])
        try slice.mend([Slice.CompileError(file: 0, line: 1, text: "value of type 'String' has no member 'shouted'")])
        #expect(slice.files == [0, 1] && !slice.sources[1].text.contains("retry"))
    }

    @Test func aDamagedFileKeepsItsLines() {
        let pieces = "class struct extension Job : Operation { } ( ) < > , . ; #if #endif func var typealias import \n"
            .split(separator: " ").map { " \($0) " }
        var sliced = 0
        for seed in rounds(200) {
            var random = Seeded(state: seed)
            let text = random.mutate(soundBase, inserting: pieces)
            let project = project(["a.swift": text])
            guard let subject = project.operationClasses.first else { continue }
            sliced += 1
            let copy = Slice(of: subject, in: project, mostFiles: 100) { _ in false }.sources[0].text
            #expect(copy.utf8.count { $0 == 10 } == text.utf8.count { $0 == 10 }, "seed \(seed)")
        }
        #expect(sliced > 0)
    }
}
