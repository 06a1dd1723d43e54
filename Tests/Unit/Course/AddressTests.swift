import Course
import Testing

@testable import TestSupport

struct AddressTests {
    let sandbox: Sandbox
    let course: Course

    init() throws {
        sandbox = try Sandbox()
        for name in ["01-swift-5", "02-swift-5.9"] {
            try Folder(path: "Resources/new-lesson", isEmbedded: true).copy(to: "\(sandbox.home)/\(name)")
        }
        try sandbox.write("tracks.md", "## talk\n<!-- track -->\n\n- swift-5.9\n- swift-5.2 minutes=1\n")
        course = try Course(folder: Folder(path: sandbox.home))
    }

    @Test(arguments: [
        ("swift-5", "1.1"), ("swift-5.2", "1.2"), ("swift-5.9", "2.1"), ("swift-5.9.3", "2.3"),
        ("Swift-5.9/recap", "2.3"),
        ("2.2", "2.2"), ("2 double", "2.2"), ("swift-5/", "1.1"),
    ])
    func anAddressFindsItsStep(_ typed: String, _ address: String) throws {
        #expect(try course.position(typed).address == address)
    }

    @Test func everyKeyLeadsBackToItsStep() {
        #expect(course.positions.map { course.resuming(at: course.key($0)) } == course.positions)
        #expect(course.resuming(at: "swift-5.9/removed").address == "2.1")
    }

    @Test func aTrackTellsALessonWithADotFromAStep() throws {
        #expect(try course.tracks().first?.slots.map(\.position?.address) == ["2.1", "2.2", "2.3", "1.2"])
    }

    @Test(arguments: ["", ".", "3", "swift-5.4", "swift"])
    func anUnknownAddressIsRefused(_ typed: String) { #expect(throws: (any Error).self) { try course.position(typed) } }
}
