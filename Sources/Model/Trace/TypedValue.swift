/// What an expression that was typed at a prompt gave, or threw.
package struct TypedValue: Sendable, Equatable, Decodable {
    package var text: String
    package var type: String

    package init(_ text: String, type: String) {
        self.text = text
        self.type = type
    }
}
