<phpunit failOnRisky="true"/>
