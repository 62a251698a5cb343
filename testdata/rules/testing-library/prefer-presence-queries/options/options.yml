presence: false
