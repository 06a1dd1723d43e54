import Platform

// What a learner does on the page of `oplab serve`.
extension Browser {
    var editorText: String { get async throws { try await value(of: "\(Self.editor).getValue()") as? String ?? "" } }

    private static let editor = "document.querySelector('.CodeMirror').CodeMirror"

    func waitUntilReady() async throws { try await wait(for: "body[data-state=ready]") }

    func waitUntilReady(at step: String) async throws {
        try await wait(for: "body[data-state=ready] h1[data-step='\(step)']")
        try await wait(for: ".editor[data-step='\(step)']")
    }

    /// Does something that sends the server a line, and waits until that has been dealt with.
    func act(_ action: () async throws -> Void) async throws {
        try await waitUntilReady()
        // The server replaces this element each time that it becomes ready.
        try await value(of: "document.querySelector('[data-area=state] > *').dataset.old = 'yes'")
        try await action()
        try await wait(for: "body[data-state=ready] [data-area=state] > :not([data-old])")
    }

    func enter(_ line: String) async throws { try await act { try await type(line + Key.enter, into: "#line") } }

    func choose(_ action: String) async throws {
        try await act { try await click("[data-area=choices] [data-action^='{\"\(action)\"']") }
    }

    /// Replaces the editor's text, as a paste would.
    func paste(_ text: String) async throws {
        try await value(
            of: "\(Self.editor).replaceRange(given, { line: 0, ch: 0 }, { line: Infinity }, 'paste')", given: text)
    }

    func join(_ room: Served, as name: String) async throws {
        try await open(room.url)
        try await type(room.code.lowercased(), into: "[name=code]")
        try await type(name + Key.enter, into: "[name=name]")
        try await waitUntilReady()
    }
}
