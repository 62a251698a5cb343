<phpunit beStrictAboutTestsThatDoNotTestAnything="false"/>
