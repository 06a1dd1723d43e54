/// How a class is given work and told that the work is over. What is nil is worked out from the class's source.
package struct ClassUsage: Sendable, Equatable {
    package var className: String?
    /// The name of the method that holds the work, or `closure`.
    package var start: String?
    /// The statement that finishes the operation, or `callback`.
    package var finish: String?
    /// The arguments for the class's initializer.
    package var arguments: String?

    package init(className: String? = nil, start: String? = nil, finish: String? = nil, arguments: String? = nil) {
        self.className = className
        self.start = start
        self.finish = finish
        self.arguments = arguments
    }
}
