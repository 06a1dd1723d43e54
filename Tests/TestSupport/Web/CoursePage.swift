import Platform

// What a learner does on the page of `oplab serve`.
extension Browser {
    var editorText: String { get throws { try value(of: "\(Self.editor).getValue()") as? String ?? "" } }

    private static let editor = "document.querySelector('.CodeMirror').CodeMirror"

    func waitUntilReady() throws { try wait(for: "body[data-state=ready]") }

    func waitUntilReady(at step: String) throws {
        try wait(for: "body[data-state=ready] h1[data-step='\(step)']")
        try wait(for: ".editor[data-step='\(step)']")
    }

    /// Does something that sends the server a line, and waits until that has been dealt with.
    func act(_ action: () throws -> Void) throws {
        try waitUntilReady()
        // The server replaces this element each time that it becomes ready.
        try value(of: "document.querySelector('[data-area=state] > *').dataset.old = 'yes'")
        try action()
        try wait(for: "body[data-state=ready] [data-area=state] > :not([data-old])")
    }

    func enter(_ line: String) throws { try act { try type(line + Key.enter, into: "#line") } }

    func choose(_ action: String) throws {
        try act { try click("[data-area=choices] [data-action^='{\"\(action)\"']") }
    }

    /// Replaces the editor's text, as a paste would.
    func paste(_ text: String) throws {
        try value(
            of: "\(Self.editor).replaceRange(given, { line: 0, ch: 0 }, { line: Infinity }, 'paste')", given: text)
    }

    func join(_ room: Served, as name: String) throws {
        try open(room.url)
        try type(room.code.lowercased(), into: "[name=code]")
        try type(name + Key.enter, into: "[name=name]")
        try waitUntilReady()
    }
}
