import Messages
import Platform

/// What help and the parser need of an option, whatever the type of its value.
class AnyOption {
    let name: String
    /// What the option's value is called, if it takes one.
    let placeholder: String?
    let summary: Message

    fileprivate init(_ name: String, placeholder: String?, _ summary: Message) {
        self.name = name
        self.placeholder = placeholder
        self.summary = summary
    }

    var flag: String { "--" + name }
    var usage: String { [flag, placeholder].compactMap(\.self).joined(separator: " ") }

    /// Called when the option is given, with its value if it takes one.
    func take(_ text: String) throws(Failure) {}
}

/// An option that is either there or not.
@propertyWrapper
final class Flag: AnyOption {
    private(set) var wrappedValue: Bool = false

    init(_ name: String, _ summary: Message) { super.init(name, placeholder: nil, summary) }

    override func take(_ text: String) { wrappedValue = true }
}

/// An option with a value.
@propertyWrapper
final class Option<Value>: AnyOption {
    private(set) var wrappedValue: Value?
    private let kind: ValueKind<Value>

    init(_ name: String, _ kind: ValueKind<Value>, _ summary: Message) {
        self.kind = kind
        super.init(name, placeholder: kind.placeholder, summary)
    }

    override func take(_ text: String) throws(Failure) { wrappedValue = try kind.read(text, flag) }
}

/// How an option's value is written, and how to read it.
struct ValueKind<Value> {
    let placeholder: String
    let read: (_ text: String, _ flag: String) throws(Failure) -> Value
}

extension ValueKind {
    static func text(_ placeholder: String) -> Self where Value == String {
        Self(placeholder: placeholder) { text, _ in text }
    }

    static func path(_ placeholder: String) -> Self where Value == String {
        Self(placeholder: placeholder) { text, _ in Environment.expandingHome(text) }
    }

    /// A number that is above zero, and at most a million.
    static func number(_ placeholder: String) -> Self where Value == Double {
        Self(placeholder: placeholder) { text, flag throws(Failure) in
            if let number = Double(text), number > 0, number <= 1e6 { return number }
            throw Failure(
                Failure.invalid(text, for: flag, examples: []).cause, fix: tr("Give a number above 0, such as 5."))
        }
    }

    /// A value that is one of `values`, written as it is printed.
    static func oneOf(_ values: [Value]) -> Self where Value: CustomStringConvertible {
        let names = values.map(\.description)
        return Self(placeholder: names.joined(separator: "|")) { text, flag throws(Failure) in
            guard let index = names.firstIndex(of: text) else { throw .invalid(text, for: flag, examples: names) }
            return values[index]
        }
    }

    /// A value that `parse` reads, which is usually the type's own initializer.
    static func parsed(_ placeholder: String, by parse: @escaping (String) throws(Failure) -> Value) -> Self {
        Self(placeholder: placeholder) { text, _ throws(Failure) in try parse(text) }
    }
}
