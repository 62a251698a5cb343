allow-container-first-child: true
