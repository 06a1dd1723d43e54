import Messages

extension Style {
    package init(_ tone: Tone) {
        switch tone {
        case .plain: self = .plain
        case .aside: self = .faint
        case .good: self = .good
        case .warning: self = .warning
        }
    }
}
