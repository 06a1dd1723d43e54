/// The error of this type that `body` throws, or nil. Swift 6.0's `#expect(throws:)` does not return it.
func thrown<Thrown: Error>(_ type: Thrown.Type, by body: () throws -> Any) -> Thrown? {
    do {
        _ = try body()
        return nil
    } catch {
        return error as? Thrown
    }
}
