<?php

tests_add_filter('muplugins_loaded', 'porch_load');
