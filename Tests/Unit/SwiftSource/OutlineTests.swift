import SwiftSource
import Testing

struct OutlineTests {
    @Test func typesHavePathsGenericsAndSuperclasses() throws {
        let source = """
            @objcMembers
            public final class Job<Value, Failure: Error>: Base<(Int) -> Void>, Sendable
            where Value: Equatable {
                #if DEBUG
                enum State { case ready, `default`(Int) }
                #endif
            }
            extension Job.State {}
            """
        let types = try Outline(source, name: "a.swift").types
        try #require(types.map(\.path) == ["Job", "Job.State", "Job.State"])
        #expect(types.map(\.kind) == [.class, .extension, .enum])
        #expect(types.map(\.line) == [2, 8, 5])
        #expect(types.map(\.isConditional) == [false, false, true])
        #expect(types[0].superclass == "Base")
        #expect(types[0].annotations.attributes == ["@objcMembers"])
        #expect(types[0].annotations.modifiers == ["public", "final"])
        #expect(types[0].genericParameters.map { $0.constraints.map(\.name) } == [["Equatable"], ["Error"]])
        #expect(types[2].members.map(\.name) == ["ready", "default"])
    }

    @Test func aFunctionHasItsSignatureAndCalls() throws {
        let source = """
            func run(
                _ done: (@Sendable (Int) async -> Void)?,  // may be nil
                count: Int = a < b ? 1 : 2
            )
                async throws -> [Int]
            { first(); self?.second().third { super.fourth() } }
            """
        let function = try #require(try Outline(source, name: "a.swift").globals.first)
        let signature = try #require(function.signature)
        #expect(signature.parameters.map(\.label) == [nil, "count"])
        #expect(signature.parameters.map(\.hasDefault) == [false, true])
        #expect(signature.parameters.first?.type.spelling.text == "(@Sendable (Int) async -> Void)?")
        #expect(signature.isAsync && signature.result?.spelling.text.hasPrefix("[") == true)
        #expect(signature.ending.text == "async throws -> [Int]")
        #expect(function.body?.calls.map(\.name) == ["first", "second", "third", "fourth"])
        #expect(function.body?.calls.map(\.receiver) == [.implicit, .optional, .other, .named("super")])
    }

    @Test func eachVariableOfADeclarationIsAMember() throws {
        let variables = try Outline("private(set) var a,\nb: Int, c = { 1 }()", name: "a.swift").globals
        #expect(variables.map(\.name) == ["a", "b", "c"])
        #expect(variables.map(\.line) == [1, 2, 2])
        #expect(variables.map(\.type?.name) == ["Int", "Int", nil])
        #expect(variables.allSatisfy { $0.annotations.contains("private(set)") && $0.body == nil })
    }

    @Test func aPlainIdentifierIsOneWordAndNoKeyword() {
        for name in ["a", "load2", "_b", "작업"] { #expect(isPlainIdentifier(name), "\(name)") }
        for name in ["", "_", "2a", "a b", "a-b", "`a`", "class", "associatedtype", "self", "await", "nil"] {
            #expect(!isPlainIdentifier(name), "\(name)")
        }
    }
}
