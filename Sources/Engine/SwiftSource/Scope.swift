/// A type or an extension.
package struct Scope {
    package let item: Item
    /// With the types around it, as in `Outer.Inner`.
    package let path: String
    package let body: Range<Int>
    package let members: [Item]
    /// Inside `#if`, and so perhaps not compiled at all.
    let isConditional: Bool
}

extension Outline {
    /// Every type and extension in the file, the outer ones first.
    package var scopes: [Scope] {
        var scopes: [Scope] = []
        var queue = [(items: items(), prefix: "", isConditional: false)][...]
        while let (siblings, prefix, isConditional) = queue.popFirst() {
            var depth = 0
            for item in siblings {
                depth += item.keyword == "#if" ? 1 : item.keyword == "#endif" ? -1 : 0
                guard item.isType || item.keyword == "extension", let body = item.body, prefix.count < 500 else {
                    continue
                }
                let scope = Scope(
                    item: item, path: prefix + dottedName(at: item.head + 1).name, body: body,
                    members: items(in: body), isConditional: isConditional || depth > 0)
                scopes.append(scope)
                queue.append((scope.members, scope.path + ".", scope.isConditional))
            }
        }
        return scopes
    }

    /// A name such as `Foundation.Operation`, and the position after it.
    func dottedName(at start: Int) -> (name: String, end: Int) {
        var end = start + 1
        while self[end] == ".", code.indices.contains(end + 1), code[end + 1].kind == .word { end += 2 }
        return ((start..<end).map { self[$0] }.joined(), end)
    }

    /// Where a class names its superclass.
    package func superclass(of item: Item) -> (name: String, range: Range<Int>)? {
        guard item.keyword == "class", let body = item.body else { return nil }
        var depth = 0
        let colon = (item.head..<body.lowerBound).first { index in
            depth += self[index] == "<" ? 1 : self[index] == ">" ? -1 : 0
            return self[index] == ":" && depth == 0
        }
        guard let colon else { return nil }
        let (name, end) = dottedName(at: colon + 1)
        return (name, colon + 1..<end)
    }
}
