/// A string literal with its interpolated values set apart, as `Message(_:)` and `tr(_:)` take it.
package struct Phrase: ExpressibleByStringInterpolation, Sendable {
    package struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var template = ""
        fileprivate var values: [Message.Value] = []

        package init(literalCapacity: Int, interpolationCount: Int) {}

        package mutating func appendLiteral(_ literal: String) { template += literal }

        package mutating func appendInterpolation(_ message: Message) {
            append(message.verbatim.map(Message.Value.text) ?? .message(message))
        }

        package mutating func appendInterpolation(_ value: some CustomStringConvertible) {
            append(.text(value.description))
        }

        private mutating func append(_ value: Message.Value) {
            values.append(value)
            template += "{\(values.count)}"
        }
    }

    let template: String
    let values: [Message.Value]

    package init(stringLiteral text: String) {
        template = text
        values = []
    }

    package init(stringInterpolation parts: StringInterpolation) {
        template = parts.template
        values = parts.values
    }
}
