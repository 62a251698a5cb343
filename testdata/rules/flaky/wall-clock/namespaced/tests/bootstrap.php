<?php

require_once __DIR__ . '/Cache/clock.php';
