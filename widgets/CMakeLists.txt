oddnode_add_layer(widgets widgets GUI USES domain analysis report items LINKS Qt6::Charts Qt6::Svg oddnode_assets)
