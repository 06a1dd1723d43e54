import Messages

extension Adapter {
    /// The key paths that Linux's `willChangeValue(for:)` and `didChangeValue(for:)` understand.
    private static let keyPathsOfFlags = Set(
        ["isReady", "isExecuting", "isFinished", "isCancelled"].flatMap { [".\($0)", "Operation.\($0)"] })

    private static let flagsOfFoundation: Set<String> = [
        "isReady", "isExecuting", "isFinished", "isCancelled", "isSuspended", "isPaused", "isIndeterminate",
    ]

    /// Writes keys as strings wherever KVO is given a key path, since Linux cannot name a key path at run time.
    mutating func adaptKeyPaths(in draft: Draft) {
        for macro in draft.outline.code.keyPathMacros {
            draft.replace(macro.tokens, with: Self.quotedKey(of: objectiveCPath(macro.path)))
            note(Message(verbatim: "#keyPath"))
        }
        let calls = draft.outline.code.keyValueCalls
        for call in calls where [.willChangeValue, .didChangeValue].contains(call.method) && call.labels == ["for"] {
            adaptNotification(call, in: draft)
        }
        for call in calls where call.method == .observe && !declaresObserve {
            if let path = call.keyPath, call.labels.first == .some(nil) {
                draft.insert("key: \(keyArguments(for: path)), ", at: call.argumentsStart)
            }
            useShims(for: Message(verbatim: "observe"))
        }
        for call in calls where call.labels.contains("forKeyPath") {
            useShims(for: Message(verbatim: call.method.rawValue))
        }
    }

    /// A path with Foundation's flags under the names that Objective-C has for them, which lack the `is`.
    private func objectiveCPath(_ path: String) -> String {
        let own = types.flatMap(\.type.members).filter { !$0.annotations.contains("override") }.map(\.name)
        return path.split(separator: ".").map { name in
            let isFoundations = Self.flagsOfFoundation.contains(String(name)) && !own.contains(String(name))
            return isFoundations ? name.dropFirst("is".count).lowercased() : String(name)
        }.joined(separator: ".")
    }

    private mutating func adaptNotification(_ call: KeyValueCall, in draft: Draft) {
        guard let path = call.keyPath else {
            // The shims have overloads for a key path that is known only at run time.
            implicitImports.insert(Self.shimModule)
            return
        }
        guard !Self.keyPathsOfFlags.contains(path) else { return }
        draft.replace(call.keyPathTokens, with: "forKey: \(keyArguments(for: path))")
        useShims(for: Message(verbatim: "\\" + path))
    }

    /// Swift for a call's arguments: the key, and the classes in which a key path to it would trap. Only the shims know
    /// the object's class.
    private func keyArguments(for path: String) -> String {
        let key = Self.quotedKey(of: path)
        let classes = visibility.classes(hiding: String(key.dropFirst().prefix { $0 != "." && $0 != "\"" }))
        return classes.isEmpty ? key : "\(key), hiddenIn: \(classes)"
    }

    /// A string literal of the path without the type in front.
    private static func quotedKey(of path: String) -> String {
        let parts = path.split(separator: ".")
        let properties = parts.dropLast().drop { $0.first?.isUppercase == true || $0 == "self" } + parts.suffix(1)
        let key = properties.joined(separator: ".").filter { $0 != "`" && $0 != "\"" && $0 != "\\" }
        return "\"\(key)\""
    }
}
